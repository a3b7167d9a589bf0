package parse

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/record"
)

// headerRequired reports whether the user said that there is a header.
func (o Options) headerRequired() bool { return o.Header != nil && *o.Header }

func (r *Reader) readHeader(ctx context.Context) error {
	text, _ := r.input.text()
	// A header of another width is a changed layout, which no repair may hide.
	if len(r.options.Fields) > 0 && !r.table.Dialect.Positional() && !r.table.Aligned {
		if b := r.readNames(); b != nil {
			if err := r.matchNames(b); err != nil {
				return err
			}
		}
	}
	_, next := r.table.Dialect.CutLine(text)
	r.takeSample(next)
	r.batcher.filter, r.batcher.contract, r.batcher.holdBack = nil, nil, false
	r.inHeader = true
	b, err := r.next(ctx, 1)
	r.inHeader = false
	if errors.Is(err, io.EOF) {
		return r.lacksHeader()
	}
	if err != nil {
		return err
	}
	if r.table.HeaderRejected = b.Kind == record.Rejected; b.Kind == record.Header {
		r.learnFrom(b)
		if len(r.options.Fields) == 0 {
			r.names = r.namesIn(b)
		} else if err := r.matchNames(b); err != nil {
			return err
		}
	}
	return r.keepTop(b, nil)
}

// readNames reads a header of any width, or returns nil.
func (r *Reader) readNames() *record.Batch {
	text, atEOF := r.input.text()
	b := readOne(r.table.Dialect, 0, text[:min(len(text), longestNames)], atEOF && len(text) <= longestNames)
	if b != nil {
		b.Columns = len(b.Fields())
		r.place(b)
	}
	return b
}

// longestNames bounds a header that is read without knowing its width.
const longestNames = 1 << 20

// lacksHeader is the error, if any, for a file that ends before its first record.
func (r *Reader) lacksHeader() error {
	if !r.options.headerRequired() {
		return nil
	}
	return r.locate(nil, 0, record.Fault{Err: record.ErrHeader, Message: "a header was expected, but the file has no records at all"})
}

func (r *Reader) namesIn(header *record.Batch) []string {
	names := header.Strings(0)
	for i, f := range header.Fields() {
		if f.Flags&record.Null != 0 {
			names[i] = r.table.Dialect.Null
		}
	}
	return names
}

// matchNames says which column the header adds, lacks, renames or moves.
func (r *Reader) matchNames(header *record.Batch) error {
	got, want := r.namesIn(header), r.options.Fields
	for r.contract == nil && len(got) > len(want) && got[len(got)-1] == "" {
		got = got[:len(got)-1] // a trailing delimiter
	}
	i, problem := compareNames(got, want)
	if problem == "" {
		return nil
	}
	fault := record.Fault{At: int(header.Rows[0].End), Err: record.ErrHeader, Message: problem}
	if i < len(got) {
		fault.At = int(header.Fields()[i].Origin)
	}
	fault.Hints = record.Hints("if the file is right, correct %v", record.OptFields)
	if r.contract != nil {
		fault.Hints = r.headerHints(got)
	}
	return header.Locate(0, fault)
}

// compareNames finds the first column that differs, and says how.
func compareNames(got, want []string) (i int, problem string) {
	same := func(a, b string) bool { return column.FoldName(a) == column.FoldName(b) }
	has := func(names []string, name string) bool {
		return slices.ContainsFunc(names, func(other string) bool { return same(name, other) })
	}
	for i < min(len(got), len(want)) && same(got[i], want[i]) {
		i++
	}
	switch {
	case i == len(got) && i == len(want):
		return i, ""
	case i == len(want) && got[i] == "":
		problem = fmt.Sprintf("the header has a column %d with no name, which was not expected", i+1)
	case i == len(want) || len(got) > len(want) && !has(want, got[i]):
		problem = fmt.Sprintf("the header has a column %q, which was not expected", got[i])
	case i == len(got) || len(got) < len(want) && !has(got, want[i]) && has(want, got[i]):
		problem = fmt.Sprintf("the header lacks the column %q", want[i])
	default:
		problem = fmt.Sprintf("column %d is named %q, but %q was expected", i+1, got[i], want[i])
	}
	return i, problem
}
