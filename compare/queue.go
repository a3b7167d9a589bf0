package compare

import (
	"context"
	"errors"
	"hash/crc32"
	"hash/maphash"
	"io"
	"reflect"
	"slices"

	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// An entry is one record in a queue. The zero entry is the end of the file.
type entry struct {
	batch *queuedBatch
	row   int
	// before is the memory that all earlier records would take to hold.
	before int64
}

// A queuedBatch is the reader's own until the next is read, and then a copy.
type queuedBatch struct {
	*record.Batch
	dialect *scan.Dialect
}

func (e entry) text() []byte { return e.batch.Raw[e.batch.Rows[e.row].Start:e.batch.Rows[e.row].End] }

func (e entry) valueAt(fields []record.Field, column int, nulls bool) []byte {
	if e.ended() {
		return nil
	}
	return valueAt(e.batch.Batch, fields, column, nulls)
}

func (e entry) ended() bool { return e.batch == nil }

func (e entry) is(kind record.Kind) bool { return !e.ended() && e.batch.Kind == kind }

func (e entry) header() bool { return e.is(record.Header) }

func (e entry) fields() []record.Field {
	if e.ended() || e.batch.Len() == 0 {
		return nil
	}
	return e.batch.Record(e.row)
}

func (e entry) refusal(file string) string {
	if !e.is(record.Rejected) {
		return ""
	}
	return file + ":" + e.batch.Fault.Error()
}

// A queue lets a comparison look ahead in a file. It copies a batch only if it must read past it.
type queue struct {
	read    func() (*record.Batch, error)
	reader  record.Reader
	dialect *scan.Dialect
	// ahead holds the records from number head on.
	ahead, store []entry
	head, size   int64
	nextLine     int64
	// text is scratch space for hash.
	text  []byte
	ended bool
	// err ends the file early.
	err error
}

func newQueue(ctx context.Context, r record.Reader) *queue {
	return &queue{read: func() (*record.Batch, error) { return r.Read(ctx) }, reader: r, nextLine: 1}
}

func (q *queue) len() int { return len(q.ahead) }

// peek returns the record n ahead.
func (q *queue) peek(n int) entry {
	for n >= len(q.ahead) {
		if q.ended {
			return entry{}
		}
		q.fill()
	}
	return q.ahead[n]
}

// within reports whether the record n ahead lies inside the look-ahead. However long they are, the first two do.
func (q *queue) within(n int) bool {
	n = min(n, len(q.ahead))
	return n < 2 || q.ahead[n-1].before-q.ahead[0].before < lookAhead
}

var seed = maphash.MakeSeed()

// hash digests the values of the record n ahead. Its low half is the same on every run.
func (q *queue) hash(n int) uint64 {
	e := q.peek(n)
	q.text = q.text[:0]
	for _, f := range e.fields() {
		q.text = append(append(q.text, e.batch.Value(f)...), 0)
	}
	return maphash.Bytes(seed, q.text)<<32 | uint64(crc32.ChecksumIEEE(q.text))
}

func (q *queue) drop() { q.ahead[0], q.ahead, q.head = entry{}, q.ahead[1:], q.head+1 }

// line is where the next record begins.
func (q *queue) line() int64 {
	e := q.peek(0)
	if e.ended() {
		return q.nextLine
	}
	return e.batch.LineAt(int(spanOf(e.batch.Batch, e.row).Start))
}

func (q *queue) fill() {
	if len(q.ahead) > 0 {
		last := q.ahead[len(q.ahead)-1].batch
		last.Batch = last.Clone()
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
	own, each := &queuedBatch{b, q.dialectOf(b)}, int64(memoryOf(b)/recordsIn(b)+indexBytes)
	if len(q.ahead) == 0 {
		q.store = slices.Grow(q.store, recordsIn(b))
		q.ahead = q.store
	}
	for row := range recordsIn(b) {
		q.ahead, q.size = append(q.ahead, entry{own, row, q.size}), q.size+each
	}
	q.nextLine = b.LineAt(len(b.Raw))
}

// dialectOf returns nil unless the dialect alone says what the text of b's records holds.
func (q *queue) dialectOf(b *record.Batch) *scan.Dialect {
	r, ok := q.reader.(*parse.Reader)
	if !ok || !b.Sound || b.Kind != record.Records || r.Table().Aligned || r.Table().TrailingDelimiter {
		return nil
	}
	if d := r.Table().Dialect; q.dialect == nil || !reflect.DeepEqual(d, *q.dialect) {
		q.dialect = &d
	}
	return q.dialect
}
