"""Makes the files in this folder.

    pip install fonttools pillow
    python3 make.py
"""

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PIL import Image


def save_images():
    upright = Image.new("RGB", (32, 16), "blue")
    upright.paste("red", (0, 0, 16, 8))
    exif = Image.Exif()
    exif[0x112] = 6  # The orientation: to be turned a quarter clockwise.
    on_its_side = upright.transpose(Image.ROTATE_90)
    on_its_side.save("phone.jpg", exif=exif, quality=95, subsampling=0, progressive=True)

    Image.new("L", (8, 8), 128).save("grey.jpg", optimize=True)
    orange = Image.new("RGB", (8, 8), (255, 128, 0))
    orange.convert("CMYK").save("cmyk.jpg", optimize=True, quality=95)

    frames = [Image.new("RGBA", (8, 4)) for _ in range(2)]
    frames[0].paste("red", (0, 0, 4, 4))
    frames[1].paste("red", (4, 0, 8, 4))
    frames[0].save(
        "hop.webp", save_all=True, append_images=frames[1:], duration=[50, 150], lossless=True
    )


def bar(bottom, top):
    pen = TTGlyphPen(None)
    if top > bottom:
        pen.moveTo((0, bottom))
        pen.lineTo((0, top))
        pen.lineTo((1000, top))
        pen.lineTo((1000, bottom))
        pen.closePath()
    return pen.glyph()


def save_font(file, heights, features=""):
    """A font in which every glyph is a bar one em wide. A test tells them by their heights, which
    are in tenths of the em. A key is a character, or the name of a glyph that has none."""
    characters = {ord(key): f"uni{ord(key):04X}" for key in heights if len(key) == 1}
    glyphs = {".notdef": bar(0, 0)}
    for key, height in heights.items():
        glyphs[characters[ord(key)] if len(key) == 1 else key] = bar(0, 100 * height)

    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap(characters)
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics({name: (1000, 0) for name in glyphs})
    font.setupHorizontalHeader(ascent=1000, descent=0)
    font.setupNameTable({"familyName": file, "styleName": "Regular"})
    font.setupOS2(sCapHeight=1000)
    font.setupPost()
    if features:
        font.addOpenTypeFeatures(features)
    font.save(file)


JOINING = """
languagesystem arab dflt;
languagesystem hebr dflt;
languagesystem dev2 dflt;
feature rphf { sub uni0930 uni094D by reph; } rphf;
feature init { sub uni0628 by first; } init;
feature medi { sub uni0628 by middle; } medi;
feature fina { sub uni0628 by last; } fina;
markClass uni05B9 <anchor 0 0> @ABOVE;
feature mark { pos base uni05D0 <anchor 0 100> mark @ABOVE; } mark;
"""

save_images()
save_font(
    "bars.ttf",
    {" ": 0, "a": 9, "b": 10, "1": 7, "2": 8, "(": 5, ")": 6}
    | {"א": 1, "ב": 2, "ג": 3, "\u05b9": 3}
    | {"ب": 1, "first": 2, "middle": 3, "last": 4}
    | {"日": 1, "本": 2, "。": 3, "「": 4, "」": 5}
    | {"क": 1, "\u093f": 2, "र": 3, "\u094d": 4, "reph": 5}
    | {"Σ": 2, "α": 3},
    JOINING,
)
save_font("few-bars.ttf", {"a": 2, "日": 6, "語": 7, "♪": 8})
