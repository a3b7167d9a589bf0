package compare

import (
	"context"
	"errors"
	"io"
	"sort"

	"github.com/flatiron/flatiron/parse/record"
)

// An entry is a record in a queue. The zero entry is the end of the file.
type entry struct {
	batch *record.Batch
	row   int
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

func (e entry) appendValues(text []byte) []byte {
	for _, f := range e.fields() {
		text = append(append(text, e.batch.Value(f)...), 0)
	}
	return text
}

func (e entry) refusal(file string) string {
	if !e.refused() {
		return ""
	}
	return file + ":" + e.batch.Fault.Error()
}

// A queue lets a comparison look ahead in a file. It copies a batch only if it must read past it.
type queue struct {
	read func() (*record.Batch, error)
	// The last segment has the reader's own batch.
	segments []segment
	// The records ahead are [head, tail), counted from the start of the file.
	head, tail int64
	// size is the memory that all records up to the tail would take to hold.
	size     int64
	nextLine int64
	ended    bool
	// err ends the file early.
	err error
}

// A segment is the records [first, end) of a file.
type segment struct {
	batch      *record.Batch
	first, end int64
	// before is the queue's size up to first, and each what one record adds.
	before, each int64
}

func newQueue(ctx context.Context, r record.Reader) *queue {
	return &queue{read: func() (*record.Batch, error) { return r.Read(ctx) }, nextLine: 1}
}

func (q *queue) len() int { return int(q.tail - q.head) }

// peek returns the record n ahead. Entries from earlier calls may no longer be used.
func (q *queue) peek(n int) entry {
	for n >= q.len() {
		if q.ended {
			return entry{}
		}
		q.fill()
	}
	at := q.head + int64(n)
	s := q.find(at)
	return entry{s.batch, int(at - s.first)}
}

func (q *queue) find(at int64) *segment {
	if first := &q.segments[0]; at < first.end {
		return first
	}
	if last := &q.segments[len(q.segments)-1]; at >= last.first {
		return last
	}
	return &q.segments[sort.Search(len(q.segments), func(i int) bool { return at < q.segments[i].end })]
}

// within reports whether the record n ahead lies inside the window. However
// long they are, the first two do.
func (q *queue) within(n int) bool {
	if n = min(n, q.len()); n < 2 {
		return true
	}
	sizeAt := func(at int64) int64 {
		s := q.find(at)
		return s.before + (at-s.first)*s.each
	}
	return sizeAt(q.head+int64(n)-1)-sizeAt(q.head) < window
}

func (q *queue) drop() {
	if q.head++; q.head == q.segments[0].end {
		q.segments[0], q.segments = segment{}, q.segments[1:]
	}
}

// line is where the next record begins.
func (q *queue) line() int64 {
	e := q.peek(0)
	if e.ended() {
		return q.nextLine
	}
	return e.batch.LineAt(int(spanOf(e.batch, e.row).Start))
}

func (q *queue) fill() {
	if last := len(q.segments) - 1; last >= 0 {
		q.segments[last].batch = q.segments[last].batch.Clone()
	}
	b, err := q.read()
	for err == nil && (b.Kind == record.Outside || recordsIn(b) == 0) {
		b, err = q.read()
	}
	if err != nil {
		if q.ended = true; !errors.Is(err, io.EOF) {
			q.err = err
		}
		return
	}
	records := int64(recordsIn(b))
	s := segment{b, q.tail, q.tail + records, q.size, int64(footprint(b))/records + indexBytes}
	q.segments, q.tail, q.size = append(q.segments, s), s.end, q.size+records*s.each
	q.nextLine = b.LineAt(len(b.Raw))
}
