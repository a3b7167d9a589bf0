package compare

import (
	"bytes"
	"io"
	"math"
)

// rereader returns a way to read what is now left of source once more, or nil if source cannot seek.
func rereader(source io.Reader) func() io.Reader {
	file, ok := source.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !ok {
		return nil
	}
	start, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil
	}
	// The MultiReader hides the section's size, which is not the file's.
	return func() io.Reader { return io.MultiReader(io.NewSectionReader(file, start, math.MaxInt64-start)) }
}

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
