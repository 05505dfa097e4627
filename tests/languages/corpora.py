"""Three model-written stories in each language: a headline, and the article's sentences."""

STORIES = {
    "de": [
        (
            "Stadt baut Brücke für 75 Millionen Euro",
            "Die Stadt hat am 3. Oktober beschlossen, für 75 Mio. Euro eine Brücke zu bauen.",
            "Die alte stammt aus dem 19. Jahrhundert.",
        ),
        ("1.000 Lehrer streiken in Kessau", "In Kessau streiken seit Montag 1.000 Lehrer.", "Sie wollen's wissen."),
        ("Sturm legt Hafen lahm", "Ein Sturm hat den Hafen lahmgelegt, sagte Dr. Weigand.", "Fähren fallen aus."),
    ],
    "ru": [
        (
            "Город выделил 75 млн рублей на мост",
            "Город выделил 75 млн. руб. на новый мост.",
            "Об этом сообщил мэр А. С. Ветров.",
        ),
        ("Учителя начали забастовку", "В понедельник 1 000 учителей начали забастовку.", "Школы закрыты."),
        ("Шторм остановил работу порта", "Сильный шторм остановил работу порта.", "Когда выйдут паромы?"),
    ],
    "hi": [
        (
            "पुल के लिए 75 करोड़ रुपये मंज़ूर",
            "सरकार ने नए पुल के लिए 75 करोड़ रुपये मंज़ूर किए।",
            "डॉ. शर्मा ने कहा कि काम जल्द शुरू होगा।",
        ),
        ("शिक्षकों की हड़ताल शुरू", "सोमवार को शिक्षकों की हड़ताल शुरू हुई।", "स्कूल बंद रहे।"),
        ("तूफ़ान से बंदरगाह ठप", "तेज़ तूफ़ान से बंदरगाह का काम ठप हो गया।", "नावें किनारे पर हैं।"),
    ],
    "zh": [
        ("市政府拨款7500万元建桥", "市政府宣布拨款7500万元修建新桥。", "市长说：“明年开工。”"),
        ("教师周一开始罢课", "全市教师从周一开始罢课。", "学校何时复课？"),
        ("风暴导致港口停运", "强风暴导致港口停运！", "渡轮全部取消。"),
    ],
}


def article(code, sentences):
    return ("" if code == "zh" else " ").join(sentences)


def records(code):
    return [{"headline": headline, "article": article(code, sentences)} for headline, *sentences in STORIES[code]]
