package main

import (
	"bytes"
	"io"
)

// A replay lets an input be read a second time. It buffers a pipe until forget is called.
type replay struct {
	// first is for the first reading.
	first, source io.Reader
	// kept is what has been read of a source that cannot seek.
	kept   *bytes.Buffer
	offset int64
}

// newReplay leaves a file as it is, since readers make use of its offsets.
func newReplay(source io.Reader) *replay {
	r := &replay{first: source, source: source}
	if file, ok := source.(io.Seeker); ok {
		var err error
		if r.offset, err = file.Seek(0, io.SeekCurrent); err == nil {
			return r
		}
	}
	r.kept = new(bytes.Buffer)
	r.first = io.TeeReader(source, r)
	return r
}

func (r *replay) Write(p []byte) (int, error) {
	if r.kept != nil {
		r.kept.Write(p)
	}
	return len(p), nil
}

func (r *replay) forget() { r.kept = nil }

func (r *replay) again() (io.Reader, error) {
	if file, ok := r.source.(io.Seeker); ok && r.kept == nil {
		_, err := file.Seek(r.offset, io.SeekStart)
		return r.source, err
	}
	return io.MultiReader(r.kept, r.source), nil
}
