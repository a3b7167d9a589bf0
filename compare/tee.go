package compare

import (
	"bytes"
	"io"
)

// A tee lets two readers take turns at one source, and holds what only one has read.
type tee struct {
	source io.Reader
	unread [2]bytes.Buffer
	// alone says that one of them has stopped.
	alone bool
	err   error
}

type teeReader struct {
	*tee
	side int
}

func (r teeReader) Read(p []byte) (n int, err error) {
	if own := &r.unread[r.side]; own.Len() > 0 {
		return own.Read(p)
	}
	if r.err == nil {
		if n, r.err = r.source.Read(p); !r.alone {
			r.unread[1-r.side].Write(p[:n])
		}
	}
	return n, r.err
}
