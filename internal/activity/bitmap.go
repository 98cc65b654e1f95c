package activity

import (
	"encoding/binary"
	"math/bits"
)

// bitmap has one bit for each user of a partition. Words past its end are zero.
type bitmap []uint64

// read fills b, whose memory it reuses, from a stored plane.
func (b *bitmap) read(plane []byte) {
	words := (*b)[:0]
	for ; len(plane) >= 8; plane = plane[8:] {
		words = append(words, binary.LittleEndian.Uint64(plane))
	}
	var last [8]byte
	copy(last[:], plane)
	*b = append(words, binary.LittleEndian.Uint64(last[:]))
}

func (b bitmap) count() (n int) {
	for _, word := range b {
		n += bits.OnesCount64(word)
	}
	return n
}

func (b bitmap) countShared(other bitmap) (n int) {
	for i := range min(len(b), len(other)) {
		n += bits.OnesCount64(b[i] & other[i])
	}
	return n
}

func (b *bitmap) add(other bitmap) {
	words := append(*b, make(bitmap, max(len(other)-len(*b), 0))...)
	for i, word := range other {
		words[i] |= word
	}
	*b = words
}

// take moves the users who are also in other out of b and into taken.
func (b bitmap) take(other bitmap, taken *bitmap) {
	words := (*taken)[:0]
	for i := range min(len(b), len(other)) {
		words = append(words, b[i]&other[i])
		b[i] &^= other[i]
	}
	*taken = words
}
