package compare

import (
	"cmp"
	"context"
	"io"
	"reflect"
	"strings"
	"sync"

	"github.com/flatiron/flatiron/normalize"
	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/importer"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// Other is the second file of a comparison.
type Other struct {
	Name   string
	Source io.Reader
	// Options say how to read it.
	parse.Options
	// WrittenFor, if set, is the importer whose plan wrote it.
	WrittenFor *importer.Importer
	// Reopen, if set, returns either file again by its name, for [AgainstOptions.Reopen]. Sources that can seek don't need it.
	Reopen func(name string) io.Reader
}

// Against compares the table of r with that of another file, as [Tally.CompareFiles] does.
// NULL is told from empty text if either file has a NULL word. One file may lack the
// header if either is said to have none, or was written for an importer.
func Against(ctx context.Context, r io.Reader, other Other, o Options) (*Summary, error) {
	o.Against = cmp.Or(other.Name, "the other file")
	second := lenient(normalize.Repairs{Strict: o.Repairs.Strict}.Apply(other.Options))
	open := func(r, source io.Reader) (a, b *importer.Input, err error) {
		if a, err = importer.OpenWritten(ctx, r, o.reading(), nil); err == nil {
			b, err = importer.OpenWritten(ctx, source, second, other.WrittenFor)
		}
		return a, b, err
	}
	againA, againB := other.again(o.File, r), other.again(other.Name, other.Source)
	return o.run(func(t *Tally) error {
		a, b, err := open(r, other.Source)
		if err != nil {
			t.AgainstFailed = a != nil
			return err
		}
		headless := func(o parse.Options) bool { return len(o.Fields) > 0 || o.Header != nil && !*o.Header }
		err = t.CompareFiles(ctx, a.Reader, b.Reader, AgainstOptions{
			Nulls:          o.Null != nil || other.Null != nil,
			OptionalHeader: headless(o.Options) || headless(other.Options) || a.Recognized || b.Recognized,
			Reopen: func() (first, second record.Reader, ok bool) {
				first, second, err := open(againA(), againB())
				return first, second, err == nil
			},
		})
		if t.Damaged > 0 && other.WrittenFor == nil && reflect.ValueOf(other.Options).IsZero() && !reflect.ValueOf(o.Options).IsZero() {
			t.notef("the reading options apply to the first file only; the second has %v and so on", record.OptAgainstEncoding)
		}
		if t.Damaged > 0 && b.Resembles != nil {
			t.notef("if the second file was written for %s, add %v", b.Resembles.Name(), record.OptAgainstAs.To(b.Resembles.Name()))
		}
		return err
	})
}

// again returns a way to read what is left of source once more. For a pipe, that gives no text.
func (other Other) again(name string, source io.Reader) func() io.Reader {
	if file := scan.SectionOf(source); file != nil {
		return func() io.Reader { return io.NewSectionReader(file, 0, file.Size()) }
	}
	if other.Reopen != nil {
		return func() io.Reader { return other.Reopen(name) }
	}
	return func() io.Reader { return strings.NewReader("") }
}

// AgainstOptions say what counts as a difference between two tables.
type AgainstOptions struct {
	// Nulls tells NULL from empty text. Otherwise such cells are only counted in a note.
	Nulls bool
	// OptionalHeader lets one file lack the header that the other has, if that is given or proven.
	OptionalHeader bool
	// Reopen, if set, returns both tables again from their start. It is called at
	// most once, to tell a very long inserted or deleted block from changed records.
	Reopen func() (first, second record.Reader, ok bool)
}

// CompareFiles compares two tables, record by record and in order. After a
// difference it looks for the nearest place where they agree again.
func (t *Tally) CompareFiles(ctx context.Context, first, second *parse.Reader, options AgainstOptions) error {
	if err := t.declare(first.Names()); err != nil {
		return err
	}
	t.widen(max(first.Table().Columns, second.Table().Columns))
	m := &merge{Tally: t, AgainstOptions: options, a: newQueue(ctx, first), b: newQueue(ctx, second)}
	m.anchors = sync.OnceValue(func() []anchor { return findAnchors(ctx, options.Reopen) })
	if options.OptionalHeader && (first.Detected().HeaderProven || second.Detected().HeaderProven) {
		m.dropLoneHeader()
	}
	if err := m.run(); err != nil {
		return err
	}
	t.noteCount(first.Counts().Repaired+second.Counts().Repaired, "record", "had to be repaired before the comparison")
	t.noteCount(first.Counts().Omitted+second.Counts().Omitted, "line", "outside the tables went uncompared")
	t.noteCount(m.nullsForEmpty, "empty cell", "would differ if NULL were told from empty text")
	return nil
}
