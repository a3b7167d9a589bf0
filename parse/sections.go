package parse

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/flatiron/flatiron/parse/record"
)

// A Section is one of the tables of a file that holds several.
type Section struct {
	// Line is that of its header, or of its first record.
	Line    int64
	Columns int
	// Names are those of its header.
	Names []string
	// Tag is the first value of each of its records, where that tells the tables apart.
	Tag string
}

// A SeveralTablesError is the Err of the [Error] that refuses a file with more than one table.
// It wraps [record.ErrLayout].
type SeveralTablesError struct {
	// Tables lists them in order, as far as the file could be read, and a hundred at most.
	Tables []Section
}

const pickOrSplit = "pick one with %v and its tag or number, or have normalize write each to its own file with %v"

func (e *SeveralTablesError) Error() string {
	const mostShown, mostNames = 8, 3
	var list []string
	for _, t := range e.Tables[:min(len(e.Tables), mostShown)] {
		what := fmt.Sprintf("tagged %.40q", t.Tag)
		if t.Tag == "" {
			what = fmt.Sprintf("%.60s", strings.Join(t.Names[:min(len(t.Names), mostNames)], ", "))
		}
		if len(t.Names) > mostNames {
			what += ", ..."
		}
		list = append(list, fmt.Sprintf("line %d (%s)", t.Line, record.Printable(what)))
	}
	if len(e.Tables) > mostShown {
		list = append(list, "and more")
	}
	return "the file holds several tables: " + strings.Join(list, ", ")
}

func (e *SeveralTablesError) Unwrap() error { return record.ErrLayout }

// errNextTable is how a reader stops at another table, if it is not to list them.
var errNextTable = errors.New("another table begins")

// nextTable returns a reader for the table whose header r has stopped at. It takes over r's input.
// It too stops at any further table, with errNextTable.
func (r *Reader) nextTable(ctx context.Context, options Options) (*Reader, error) {
	options.Skip, options.Header, options.Fields = new(0), new(true), nil
	next := &Reader{
		options: options, text: r.text, rewriter: r.rewriter, rewrite: r.rewrite, file: r.file, blocks: r.blocks,
		input: r.input, line: r.line, table: r.table, stopsAtTable: true,
	}
	next.onRefusal = next.rejectRow
	if err := next.detect(); err != nil {
		return nil, err
	}
	return next, next.readTop(ctx)
}

// section describes the table that r reads.
func (r *Reader) section() Section {
	return Section{Line: r.firstLine, Columns: r.table.Columns, Names: r.names}
}

// severalTables refuses the file at the header of its second table, and reads on to list the rest.
func (r *Reader) severalTables(ctx context.Context) error {
	if r.stopsAtTable {
		return errNextTable
	}
	several := &SeveralTablesError{Tables: []Section{r.section()}}
	refusal := r.locate(r.input.unread(), 0, record.Fault{Err: several, Hints: record.Hints(pickOrSplit, record.OptTable, record.OptSplit)})
	// Any other fault only ends the list, since the file is refused already.
	for table, err := r, errNextTable; errors.Is(err, errNextTable) && len(several.Tables) < MaxTables; {
		line := table.line
		if table, err = table.nextTable(ctx, r.options.passingOverDamage()); err != nil {
			several.Tables = append(several.Tables, Section{Line: line})
			break
		}
		several.Tables = append(several.Tables, table.section())
		for err == nil {
			_, err = table.Read(ctx)
		}
	}
	r.failure = refusal
	return refusal
}

// taggedTables refuses a file whose first column tells record types apart.
func (r *Reader) taggedTables() error {
	if len(r.detected.Tagged) == 0 {
		return nil
	}
	several := new(SeveralTablesError)
	for _, t := range r.detected.Tagged {
		several.Tables = append(several.Tables, Section{Line: r.line + int64(t.Line) - 1, Columns: t.Columns, Tag: t.Tag})
	}
	return r.locate(r.input.unread(), 0, record.Fault{Err: several, Hints: record.Hints(
		pickOrSplit+"; %v names their columns, and %v and %v leave out a first and a last line", record.OptTable, record.OptSplit, record.OptSchema, record.OptSkip, record.OptSkipLast)})
}

// rejectOtherTable sets aside the next record of a table that is not the first. It yields nothing if it needs more text.
func (r *Reader) rejectOtherTable() (*record.Batch, error) {
	text, atEOF := r.input.text()
	if !atEOF {
		text = r.wholeLines(text)
	}
	size, _ := r.recordAt(text, 0)
	if size == 0 {
		return nil, nil
	}
	b, err := r.settle(outcome{size: size, err: r.locate(text, 0, record.Fault{
		Err: record.ErrLayout, Message: fmt.Sprintf("this belongs to another table, which begins on line %d", r.framing.otherTable),
	})})
	r.framing.wary = true
	return b, err
}
