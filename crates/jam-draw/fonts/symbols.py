"""Draws Symbols.ttf: the hearts, stars, arrows and notes that games need and Nunito lacks.

    pip install fonttools skia-pathops
    python3 symbols.py

Lengths are thousandths of the em, and y points up. To match Nunito Bold, corners are round, and
every symbol is centred on half the height of its capitals.
"""

from math import cos, pi, sin
from pathlib import Path as File

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from pathops import LineCap, LineJoin, Path, PathOp, op

CAP_HEIGHT = 705
STEM = 110
# The space on each side of a symbol.
BEARING = 55


def line(*points, closed=False):
    path = Path()
    path.moveTo(*points[0])
    for point in points[1:]:
        path.lineTo(*point)
    if closed:
        path.close()
    return path


def stroked(path, width=STEM):
    path = Path(path)
    path.stroke(width, LineCap.ROUND_CAP, LineJoin.ROUND_JOIN, 4)
    path.convertConicsToQuads()
    return path


def union(first, *others):
    for other in others:
        first = op(first, other, PathOp.UNION)
    return first


def rounded(path, width=STEM):
    """The shape, grown by half of `width`, which rounds its corners."""
    return union(path, stroked(path, width))


def polygon(*points):
    return line(*points, closed=True)


def disc(x, y, radius):
    return stroked(line((x, y), (x + 0.1, y)), 2 * radius)


def turned(path, degrees):
    angle = degrees * pi / 180
    return path.transform(cos(angle), sin(angle), -sin(angle), cos(angle), 0, 0)


def heart():
    path = Path()
    path.moveTo(0, -300)
    path.cubicTo(-140, -190, -335, -50, -335, 125)
    path.cubicTo(-335, 335, -70, 365, 0, 165)
    path.cubicTo(70, 365, 335, 335, 335, 125)
    path.cubicTo(335, -50, 140, -190, 0, -300)
    path.close()
    return path


def star():
    radii = [380, 172] * 5
    return polygon(*[(r * sin(i * pi / 5), r * cos(i * pi / 5)) for i, r in enumerate(radii)])


def arrow():
    shaft = line((-310, 0), (300, 0))
    head = line((90, 220), (310, 0), (90, -220))
    return union(stroked(shaft), stroked(head))


def triangle():
    return rounded(polygon((-230, 260), (240, 0), (-230, -260)))


def note(x, y, top):
    """A head at `x` and `y`, whose stem goes up to `top`. The stem is 105 to its right."""
    head = turned(disc(0, 0, 120).transform(1.27, 0, 0, 1, 0, 0), 22).transform(1, 0, 0, 1, x, y)
    return union(head, stroked(line((x + 105, y + 30), (x + 105, top)), 86))


def quaver():
    flag = Path()
    flag.moveTo(105, 590)
    flag.cubicTo(150, 460, 380, 460, 300, 260)
    flag.cubicTo(300, 400, 190, 420, 105, 450)
    flag.close()
    return union(note(0, 0, 590), rounded(flag, 70))


def two_quavers():
    beam = polygon((105, 530), (505, 600), (505, 530), (105, 460))
    return union(note(0, 0, 530), note(400, 70, 600), rounded(beam, 86))


def cross():
    return union(*[stroked(line((-230, y), (230, -y)), 125) for y in (230, -230)])


# Each glyph, by the characters that show it.
SYMBOLS = {
    "♥❤": rounded(heart(), 80),
    "♡": stroked(heart(), 80),
    "★⭐": rounded(star(), 70),
    "☆": stroked(star(), 70),
    "→": arrow(),
    "↑": turned(arrow(), 90),
    "←": turned(arrow(), 180),
    "↓": turned(arrow(), 270),
    "▶►": triangle(),
    "▲": turned(triangle(), 90),
    "◀◄": turned(triangle(), 180),
    "▼": turned(triangle(), 270),
    "♩": note(0, 0, 590),
    "♪": quaver(),
    "♫": two_quavers(),
    "✓✔": stroked(line((-270, -20), (-90, -230), (280, 250)), 125),
    "✗✕✖": cross(),
    "●": disc(0, 0, 310),
    "○": op(disc(0, 0, 310), disc(0, 0, 220), PathOp.DIFFERENCE),
    "■": rounded(polygon((-235, -235), (-235, 235), (235, 235), (235, -235))),
    "◆♦": rounded(polygon((-240, 0), (0, 300), (240, 0), (0, -300))),
}


def main():
    glyphs = {".notdef": TTGlyphPen(None).glyph()}
    metrics = {".notdef": (500, 0)}
    characters = {}
    for letters, path in SYMBOLS.items():
        left, bottom, right, top = path.bounds
        path = path.transform(1, 0, 0, 1, BEARING - left, (CAP_HEIGHT - top - bottom) / 2)
        path.simplify(clockwise=True)
        pen = TTGlyphPen(None)
        path.draw(Cu2QuPen(pen, max_err=1))
        name = f"uni{ord(letters[0]):04X}"
        glyphs[name] = pen.glyph()
        glyphs[name].recalcBounds(None)
        metrics[name] = (round(right - left) + 2 * BEARING, glyphs[name].xMin)
        characters.update({ord(letter): name for letter in letters})

    font = FontBuilder(1000)
    font.updateHead(created=2**31, modified=2**31)
    font.font.recalcTimestamp = False
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap(characters)
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(metrics)
    font.setupHorizontalHeader(ascent=1011, descent=-353)
    font.setupNameTable({"familyName": "Jam Symbols", "styleName": "Bold"}, mac=False)
    font.setupOS2(usWeightClass=700, sCapHeight=CAP_HEIGHT, fsType=0)
    font.setupPost(keepGlyphNames=False)
    font.save(File(__file__).with_name("Symbols.ttf"))


main()
