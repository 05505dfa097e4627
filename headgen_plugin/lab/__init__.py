"""The half that trains and studies models. It may import `desk`, which never imports it."""
