"""House style and slots: what a desk asks of its headlines, apart from their being true."""
