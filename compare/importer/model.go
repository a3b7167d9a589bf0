package importer

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
)

// A Model reads decoded text as one importer would. It is safe for concurrent use.
//
// A row runs as far as the importer's own would, which may be to the end of the
// file. Reading it takes linear time, and starts over after [NeedsMore].
type Model struct {
	rules
	file  File
	count int
	// columns ends with the last column. The one before stands for all others that are not listed.
	columns []column
	// wholeLine reads up to a line end.
	wholeLine column
	// quotedStops are the bytes that matter inside a qualified field.
	quotedStops byteSet
	// recodes says that the importer is set to another encoding than the file has.
	recodes bool
	// altersValues says that values need a second look once their row is read.
	altersValues bool
	proof        proof
	skimmer      skimmer
}

func newModel(r rules, f File) *Model {
	m := &Model{rules: r, file: f, count: len(r.declared)}
	declared := r.declared
	if declared == nil {
		inner := column{delimiter: r.delimiter, seesLineEnd: !r.blind, qualified: true}
		last := column{delimiter: r.delimiter, seesLineEnd: true, qualified: true}
		if r.surplus == staysInLastColumn {
			last.delimiter = ""
		}
		m.count, declared = max(1, f.Table.Columns), []column{inner, last}
	}
	for _, col := range declared {
		m.columns = append(m.columns, r.prepare(col))
		m.altersValues = m.altersValues || col.length.size > 0
	}
	m.recodes = r.encoding.String() != f.Encoding.String()
	m.altersValues = m.altersValues || m.recodes
	m.wholeLine = r.prepare(column{seesLineEnd: true})
	switch r.style {
	case backslashed:
		m.quotedStops = newByteSet(r.quote, `\`)
	case univocity:
		m.quotedStops = newByteSet(r.quote, `\`, "\n", "\r")
	default:
		m.quotedStops = newByteSet(r.quote)
	}
	m.proof, m.skimmer = m.newProof(), m.newSkimmer()
	return m
}

// Columns is the number of cells in each row. An SSIS package has its own,
// which may differ from the file's.
func (m *Model) Columns() int { return m.count }

// Misfits lists where the importer is set up otherwise than the file is. Each wraps one of this package's errors.
func (m *Model) Misfits() (misfits []error) {
	t := &m.file.Table
	end := cmp.Or(t.Dialect.Newline, t.LineEnd)
	if end != "" && cmp.Or(m.tail, m.lineEnd([]byte(end))) != len(end) {
		misfits = append(misfits, fmt.Errorf("%w: the file has %s", ErrLineEnd, dialect.Show(end)))
	}
	if t.Columns > 0 && t.Columns < m.count {
		misfits = append(misfits, fmt.Errorf("%w: the file has %d of %d columns", ErrMissingFields, t.Columns, m.count))
	}
	return misfits
}

func (m *Model) column(i int) *column {
	if i >= m.count-1 {
		return &m.columns[len(m.columns)-1]
	}
	return &m.columns[min(i, len(m.columns)-2)]
}

// Top reads the start of a file, which b.Raw holds without its BOM. That is the
// title and header that the importer skips or, if it skips none, the first row.
func (m *Model) Top(b *record.Batch, atEOF bool) Load {
	if m.skipLines+m.skipRows == 0 {
		return m.read(b, 0, atEOF, m.keepsBOM && m.file.BOM)
	}
	at, had := 0, len(b.Fields())
	for range m.skipLines {
		next, ended := m.skipLine(b, at)
		if at = next; !ended && !atEOF {
			return Load{}
		} else if !ended {
			break
		}
	}
	for rows := 0; rows < m.skipRows && (at < len(b.Raw) || !atEOF); {
		load := m.Row(b, at, atEOF)
		switch {
		case load.Outcome == NeedsMore:
			return load
		case load.Outcome == Ended, load.failsEvenIfSkipped():
			load.Start = 0
			return load
		case load.Outcome != Skipped:
			rows++
		}
		b.Resize(had)
		at = int(load.Next)
	}
	return Load{Row: record.Row{End: uint32(at), Next: uint32(at)}, Outcome: Skipped}
}

func (m *Model) skipLine(b *record.Batch, at int) (next int, ended bool) {
	if m.skipNewline != "" {
		end, next := (&dialect.Dialect{Newline: m.skipNewline}).CutLine(b.Raw[at:])
		return at + next, end < next
	}
	c := cursor{Model: m, batch: b, text: b.Raw, at: at}
	had := len(b.Fields())
	c.field(&m.wholeLine, false)
	b.Resize(had)
	return c.at, c.certain()
}

// Row reads the row that begins at b.Raw[at]. If it is [Loaded] or [Failed],
// Row adds [Model.Columns] fields to b, and the caller may append the row.
func (m *Model) Row(b *record.Batch, at int, atEOF bool) Load { return m.read(b, at, atEOF, false) }

func (m *Model) read(b *record.Batch, start int, atEOF, afterBOM bool) Load {
	c := cursor{Model: m, batch: b, text: b.Raw, at: start, first: len(b.Fields())}
	c.load.Outcome = Loaded
	c.fields(afterBOM)
	if !atEOF && !c.certain() {
		b.Resize(c.first)
		return Load{}
	}
	c.load.Row = record.Row{Start: uint32(start), End: uint32(c.end), Next: uint32(c.at)}
	c.judgeCount()
	if afterBOM || m.altersValues || m.nul != nulIsData && bytes.IndexByte(c.text[start:c.end], 0) >= 0 {
		c.alterValues(afterBOM)
	}
	c.judgeLine(afterBOM)
	if c.load.Outcome == Skipped || c.load.Outcome == Ended {
		b.Resize(c.first)
	}
	return c.load
}

// A cursor is the state of reading one row.
type cursor struct {
	*Model
	batch *record.Batch
	text  []byte
	// first is the row's first field in the batch, and index the column being read.
	first, index int
	// The latest field stopped at end, with ending, and the text goes on at at.
	end, at int
	ending  ending
	load    Load
}

// certain reports whether the row has ended whatever text follows. A CR at the
// very end may be half of a CRLF, unless the file's lines end in CR.
func (c *cursor) certain() bool {
	return c.ending == rowEnd && (!c.loneCR || c.at < len(c.text) || c.text[c.at-1] != '\r' || c.file.lineEnd() == "\r")
}

// report notes a problem, unless the row has already failed.
func (c *cursor) report(outcome Outcome, problem error, column int) {
	if c.load.Outcome == Loaded && (outcome != Loaded || c.load.Problem == nil) {
		c.load.Outcome, c.load.Problem, c.load.Column = outcome, problem, min(column, c.count-1)
	}
}

// fields reads up to the end of the row, and leaves index at its last field.
func (c *cursor) fields(afterBOM bool) {
	for ; ; c.index++ {
		if c.skimmer.usable && c.index < c.count && !afterBOM && c.skim() {
			return
		}
		col := c.column(c.index)
		if c.index >= c.count && c.style == backslashed {
			col = &c.wholeLine
		}
		c.field(col, col.qualified && (c.index > 0 || !afterBOM))
		if c.index >= c.count {
			c.batch.Resize(c.first + c.count)
		}
		if c.ending != delimiterEnd {
			return
		}
	}
}

// judgeCount pads a short row, and reports a short or a long one.
func (c *cursor) judgeCount() {
	if c.index == c.count-1 {
		return
	}
	outcome := Loaded
	if c.surplus == failsLoad {
		outcome = Failed
	}
	switch {
	case c.index >= c.count:
		c.report(outcome, ErrSurplusFields, c.index)
	case c.blind:
		c.report(c.unfinished, ErrUnfinishedRow, c.index)
	default:
		c.report(outcome, ErrMissingFields, c.index+1)
	}
	for range c.count - 1 - c.index {
		c.batch.Add(c.end, c.end, c.end, record.Null)
	}
}

// judgeLine applies the rules about whole lines, which come before all others.
func (c *cursor) judgeLine(afterBOM bool) {
	line, lineEnd := c.text[c.load.Start:c.end], c.text[c.end:c.at]
	switch {
	case c.skipsBlank && blank(line):
		c.load = Load{Row: c.load.Row, Outcome: Skipped}
	case c.style == toggled && len(lineEnd) > 0 && string(lineEnd) != c.file.lineEnd():
		c.load.Outcome, c.load.Problem = Failed, ErrLineEnd
	case c.endMarker != "" && string(line) == c.endMarker && len(lineEnd) > 0 && !afterBOM:
		c.load = Load{Row: c.load.Row, Outcome: Ended, Problem: ErrEndMarker}
	}
}

func blank(line []byte) bool {
	for _, c := range line {
		if c > ' ' {
			return false
		}
	}
	return true
}
