package compare

import (
	"context"
	"errors"
	"io"
	"slices"
	"unsafe"

	"github.com/flatiron/flatiron/parse/record"
)

// An entry is a record in a queue. The zero entry is the end of the file.
type entry struct {
	batch *record.Batch
	row   int
	// before is the memory that the file's earlier records would take to hold.
	before int64
}

func (e entry) ended() bool { return e.batch == nil }

func (e entry) header() bool { return !e.ended() && e.batch.Kind == record.Header }

func (e entry) refused() bool { return !e.ended() && e.batch.Kind == record.Rejected }

func (e entry) fields() []record.Field {
	if e.ended() {
		return nil
	}
	return fieldsOf(e.batch, e.row)
}

func (e entry) refusal(file string) string {
	if !e.refused() {
		return ""
	}
	return file + ":" + e.batch.Fault.Error()
}

// A queue lets a comparison look ahead in a file. It copies a batch only if it must read past it.
type queue struct {
	read    func() (*record.Batch, error)
	entries []entry
	// live is the reader's own batch, which the last entries may point to.
	live *record.Batch
	size int64
	// nextLine follows the last batch.
	nextLine int64
	ended    bool
	// err ends the file early.
	err error
}

func newQueue(ctx context.Context, r record.Reader) *queue {
	return &queue{read: func() (*record.Batch, error) { return r.Read(ctx) }, nextLine: 1}
}

// peek returns the record n ahead. Entries from earlier calls may no longer be used.
func (q *queue) peek(n int) entry {
	for n >= len(q.entries) {
		if q.ended {
			return entry{}
		}
		q.fill()
	}
	return q.entries[n]
}

// within reports whether the record n ahead lies inside the window.
func (q *queue) within(n int) bool {
	n = min(n, len(q.entries)) - 1
	return n < 1 || q.entries[n].before-q.entries[0].before < Window
}

func (q *queue) drop() { q.entries[0], q.entries = entry{}, q.entries[1:] }

// line is where the next record begins.
func (q *queue) line() int64 {
	e := q.peek(0)
	if e.ended() {
		return q.nextLine
	}
	return e.batch.LineAt(int(spanOf(e.batch, e.row).Start))
}

func (q *queue) fill() {
	q.release()
	b, err := q.read()
	if err != nil {
		if q.ended = true; !errors.Is(err, io.EOF) {
			q.err = err
		}
		return
	}
	q.nextLine = b.LineAt(len(b.Raw))
	if b.Kind == record.Outside {
		return
	}
	records := recordsIn(b)
	each := int64(footprint(b)/max(1, records) + int(unsafe.Sizeof(entry{})) + indexBytes)
	q.live, q.entries = b, slices.Grow(q.entries, records)
	for row := range records {
		q.entries = append(q.entries, entry{b, row, q.size})
		q.size += each
	}
}

// release lets go of the reader's batch.
func (q *queue) release() {
	var held *record.Batch
	for i := len(q.entries) - 1; i >= 0 && q.entries[i].batch == q.live; i-- {
		if held == nil {
			held = q.live.Clone()
		}
		q.entries[i].batch = held
	}
	q.live = nil
}
