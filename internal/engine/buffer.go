package engine

import (
	"bytes"
	"io"
	"sync"
)

// buffer is memory that requests take turns to use.
type buffer struct{ bytes.Buffer }

var spareBuffers = sync.Pool{New: func() any { return &buffer{} }}

// maxSpareBytes keeps one large request from staying in memory.
const maxSpareBytes = 64 << 10

func newBuffer() *buffer { return spareBuffers.Get().(*buffer) }

func (b *buffer) release() {
	if b.Cap() <= maxSpareBytes {
		b.Reset()
		spareBuffers.Put(b)
	}
}

// MarshalGQL hands a field's JSON to gqlgen, which asks for it once.
func (b *buffer) MarshalGQL(w io.Writer) {
	_, _ = w.Write(b.Bytes()) // w is gqlgen's own buffer
	b.release()
}
