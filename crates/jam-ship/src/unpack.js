// Unpacks the game's code while it downloads. The format is LZMA, which no browser reads by itself.
//
// LZMA is a series of packets: a literal byte, or a match, which copies earlier output. Every bit of
// a packet is range-coded, with a probability that learns from the bits seen in the same context.
// This reads only what `compress` in web.rs writes: a stated length, lc = 4, lp = 0 and pb = 0.

/** The settings, the dictionary's size, and the unpacked length. */
const HEADER_BYTES = 13;
const LENGTH_AT = 5;
/** The range coder starts with this many bytes. */
const START_BYTES = 5;
/** No packet is longer. */
const MAX_PACKET_BYTES = 32;

/** A probability is that of a 0, in 11 bits. */
const CERTAIN = 1 << 11;
/** The state tells the kinds of the latest packets. Below this, the very last was a literal. */
const FIRST_STATE_AFTER_MATCH = 7;
const STATES = 12;

function probabilities(count) {
  return new Uint16Array(count).fill(CERTAIN / 2);
}

class RangeDecoder {
  constructor(input) {
    this.input = input;
    this.position = HEADER_BYTES + START_BYTES;
    // Both are unsigned. They are kept as signed 32-bit integers, which JavaScript is fastest with.
    this.range = -1;
    this.code = new DataView(input.buffer).getInt32(HEADER_BYTES + 1);
  }

  /** Reads a bit by the probability `table[index]`, and lets that learn from it. */
  bit(table, index) {
    const probability = table[index];
    const bound = Math.imul(this.range >>> 11, probability);
    const isZero = this.code >>> 0 < bound >>> 0;
    if (isZero) {
      this.range = bound;
      table[index] = probability + ((CERTAIN - probability) >> 5);
    } else {
      this.range = (this.range - bound) | 0;
      this.code = (this.code - bound) | 0;
      table[index] = probability - (probability >> 5);
    }
    this.refill();
    return isZero ? 0 : 1;
  }

  /** Reads a number whose bits are each as likely 0 as 1. */
  plainBits(count) {
    let number = 0;
    for (let read = 0; read < count; read++) {
      this.range >>>= 1;
      const isOne = this.code >>> 0 >= this.range;
      if (isOne) this.code = (this.code - this.range) | 0;
      number = 2 * number + (isOne ? 1 : 0);
      this.refill();
    }
    return number;
  }

  /** Reads a number, highest bit first. The bits so far are the context of the next. */
  tree(table, start, count) {
    let node = 1;
    for (let read = 0; read < count; read++) node = 2 * node + this.bit(table, start + node);
    return node - (1 << count);
  }

  /** The same, lowest bit first. */
  reversedTree(table, start, count) {
    let node = 1;
    let number = 0;
    for (let read = 0; read < count; read++) {
      const bit = this.bit(table, start + node);
      node = 2 * node + bit;
      number |= bit << read;
    }
    return number;
  }

  refill() {
    if (this.range >>> 24 === 0) {
      this.range <<= 8;
      this.code = (this.code << 8) | this.input[this.position++];
    }
  }
}

/** Reads the lengths of matches, which come in three sizes. */
class LengthDecoder {
  size = probabilities(2);
  short = probabilities(8);
  middle = probabilities(8);
  long = probabilities(256);

  read(bits) {
    if (!bits.bit(this.size, 0)) return 2 + bits.tree(this.short, 0, 3);
    if (!bits.bit(this.size, 1)) return 10 + bits.tree(this.middle, 0, 3);
    return 18 + bits.tree(this.long, 0, 8);
  }
}

class Decoder {
  written = 0;
  state = 0;
  /** How far back the four latest matches reached, less 1. The latest is first. */
  distances = new Int32Array(4);

  isMatch = probabilities(STATES);
  isRepeat = probabilities(STATES);
  /** For each state, three choices between one of `distances` and those after it. */
  isOlder = probabilities(3 * STATES);
  isLongRepeat = probabilities(STATES);
  /** Three trees for each value of the high four bits of the byte before. */
  literals = probabilities(16 * 0x300);
  matchLengths = new LengthDecoder();
  repeatLengths = new LengthDecoder();
  slots = probabilities(4 * 64);
  nearBits = probabilities(128);
  lowestBits = probabilities(16);

  constructor(input) {
    this.bits = new RangeDecoder(input);
    this.output = new Uint8Array(new DataView(input.buffer).getUint32(LENGTH_AT, true));
  }

  /** Unpacks every packet that starts before `end` in the input. */
  unpackUpTo(end) {
    const { bits } = this;
    while (this.written < this.output.length && bits.position < end) {
      if (!bits.bit(this.isMatch, this.state)) {
        this.literal();
      } else if (bits.bit(this.isRepeat, this.state)) {
        this.repeatedMatch();
      } else {
        this.newMatch();
      }
    }
  }

  literal() {
    const { bits, output, state } = this;
    const start = 0x300 * (this.written > 0 ? output[this.written - 1] >> 4 : 0);
    let node = 1;
    // After a match, the byte that it would have copied next is a context too, while they agree.
    if (state >= FIRST_STATE_AFTER_MATCH) {
      const expected = output[this.written - this.distances[0] - 1];
      for (let place = 7; place >= 0; place--) {
        const expectedBit = (expected >> place) & 1;
        const bit = bits.bit(this.literals, start + 0x100 * (1 + expectedBit) + node);
        node = 2 * node + bit;
        if (bit !== expectedBit) break;
      }
    }
    while (node < 0x100) node = 2 * node + bits.bit(this.literals, start + node);
    output[this.written++] = node;
    this.state = state < 4 ? 0 : state < 10 ? state - 3 : state - 6;
  }

  newMatch() {
    const length = this.matchLengths.read(this.bits);
    this.makeLatest(3, this.readDistance(length));
    this.copy(length, 7, 10);
  }

  /** A match that reaches as far back as one of the latest did. */
  repeatedMatch() {
    const { bits, state } = this;
    let age = 0;
    while (age < 3 && bits.bit(this.isOlder, 3 * state + age)) age++;
    if (age === 0 && !bits.bit(this.isLongRepeat, state)) {
      this.copy(1, 9, 11);
      return;
    }
    this.makeLatest(age, this.distances[age]);
    this.copy(this.repeatLengths.read(bits), 8, 11);
  }

  /** A slot gives a distance's two highest bits, and how many follow. */
  readDistance(length) {
    const { bits } = this;
    const slot = bits.tree(this.slots, 64 * Math.min(length - 2, 3), 6);
    if (slot < 4) return slot;
    const count = (slot >> 1) - 1;
    const base = (2 | (slot & 1)) << count;
    if (slot < 14) return base + bits.reversedTree(this.nearBits, base - slot, count);
    return base + 16 * bits.plainBits(count - 4) + bits.reversedTree(this.lowestBits, 0, 4);
  }

  /** Puts `distance` first among the latest, and drops the one at `age`. */
  makeLatest(age, distance) {
    for (let index = age; index > 0; index--) this.distances[index] = this.distances[index - 1];
    this.distances[0] = distance;
  }

  /** Copies from the latest distance, and goes on to one of two states. */
  copy(length, stateAfterLiteral, stateAfterMatch) {
    const { output } = this;
    const back = this.distances[0] + 1;
    const end = this.written + length;
    // The two stretches may overlap, so this goes byte by byte.
    for (let index = this.written; index < end; index++) output[index] = output[index - back];
    this.written = end;
    this.state = this.state < FIRST_STATE_AFTER_MATCH ? stateAfterLiteral : stateAfterMatch;
  }
}

/** Unpacks a `stream` of `size` bytes, and calls `onProgress` with the share that has come. */
export async function unpack(stream, size, onProgress) {
  const input = new Uint8Array(size);
  const reader = stream.getReader();
  let received = 0;
  let decoder = null;
  while (received < size) {
    const { done, value: piece } = await reader.read();
    if (done) throw new Error("the download broke off");
    input.set(piece, received);
    received += piece.length;
    onProgress(received / size);

    if (received >= HEADER_BYTES + START_BYTES) decoder ??= new Decoder(input);
    decoder?.unpackUpTo(received < size ? received - MAX_PACKET_BYTES : size + 1);
  }
  return decoder.output;
}
