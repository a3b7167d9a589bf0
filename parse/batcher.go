package parse

import (
	"bytes"
	"sync"

	"github.com/flatiron/flatiron/parse/internal/detect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A batcher finds the records that can be passed on as they are. It changes
// nothing outside itself, so several can work on one file.
type batcher struct {
	dialect  scan.Dialect
	comments scan.Comments
	// blankIsRecord is true of a table with one column.
	blankIsRecord bool
	// holdBack keeps a record until the next is known to be sound, since a fragment may belong to it.
	holdBack        bool
	filter          *filter
	contract        *byContract
	scanner, prober scan.Scanner
	walker          *scan.Walker
	splitter        func() *scan.Splitter
	batch, probe    record.Batch

	// These describe the batch. Filtered says that the scanner had gone further.
	lines, empty int
	quoted       bool
	filtered     bool
	// invalid says that the batch is one record, which breaks the contract.
	invalid bool
	// damaged is where the record begins that a stop's fault belongs to.
	damaged int
	// layoutChecked is the offset in the file up to which a change of layout has been ruled out.
	layoutChecked int64
}

// A stop says why a batcher took no records. The zero value means that it needs more text.
type stop struct {
	// outside names the kind of line that the text begins with, and size is its length.
	outside detect.Role
	size    int
	// suspect says that the text begins with a sound record that may be part of the frame.
	suspect bool
	// With a fault, the batcher's batch has the record held back before it, if any.
	fault *record.Fault
}

func (r *Reader) newBatcher() *batcher {
	engine := r.options.Engine
	switch {
	case r.table.Dialect.Positional():
		engine = scan.NewPositional
	case r.table.Aligned:
		engine = r.detected.Grid.NewScanner
	case engine == nil:
		engine = scan.New
	}
	table := r.table
	table.Columns = max(table.Columns, 1)
	return &batcher{
		dialect: table.Dialect, comments: r.options.Comments, blankIsRecord: table.Columns == 1 && !table.Dialect.Positional() && !table.Aligned,
		holdBack: r.options.Repair != nil || r.options.Reject != nil, filter: r.newFilter(), scanner: engine(table), prober: engine(table),
		contract: r.contract, walker: scan.NewWalker(table.Dialect), splitter: sync.OnceValue(table.Splitter),
	}
}

// take fills l.batch with records that begin before limit, or says why it cannot.
func (l *batcher) take(text []byte, limit int, atEOF bool) stop {
	b := &l.batch
	why, lines := l.scan(b, l.scanner, text, limit, atEOF)
	if l.damaged, l.lines, l.empty, l.quoted, l.invalid = 0, 0, 0, false, false; b.Len() == 0 {
		return why
	}
	var fault *record.Fault
	if l.holdBack {
		var settled bool
		if fault, settled = l.lookPast(text, atEOF); !settled && (b.Len() > 1 || fault == nil) {
			lines -= l.truncate(b, b.Len()-1)
			fault = nil
		}
	}
	b.Sound, l.lines = true, lines
	if l.filter != nil {
		l.empty, l.quoted = l.filter.countEmpty(b), l.filter.unsettled.quote && scan.Contains(b, l.dialect.Quote)
	}
	l.checkValues()
	return stop{fault: fault}
}

// lookPast reports whether what follows the batch is sure not to belong to its
// last record. If that is damaged, it sets l.damaged and returns the fault.
func (l *batcher) lookPast(text []byte, atEOF bool) (fault *record.Fault, settled bool) {
	// A value with an empty line in it leaves a fragment after a blank line.
	const mostBlankLines = 4
	at := len(l.batch.Raw)
	for range mostBlankLines + 1 {
		if at == len(text) && atEOF {
			break
		}
		next, _ := l.scan(&l.probe, l.prober, text[at:], 1, atEOF)
		if next.outside == detect.Blank {
			at += next.size
			continue
		}
		if next.fault != nil {
			l.damaged = at
			next.fault.At += at
		}
		return next.fault, l.probe.Len() > 0 || next.outside != ""
	}
	return nil, true
}

const emptyRecord detect.Role = "an empty record"

// scan also counts the lines that it took.
func (l *batcher) scan(b *record.Batch, scanner scan.Scanner, text []byte, limit int, atEOF bool) (stop, int) {
	if l.comments.Match(text) {
		b.Reset(text[:0], b.Columns)
		return l.outsideLine(detect.Comment, text, atEOF), 0
	}
	if fault := scanner.Scan(b, text, limit, atEOF); b.Len() == 0 {
		switch end, _ := l.dialect.CutLine(text); {
		case fault == nil:
		case !l.blankIsRecord && blank(&l.dialect, text[:end]):
			return l.outsideLine(detect.Blank, text, atEOF), 0
		case l.dialect.Escape.Text && string(text[:end]) == scan.DumpEnd:
			return l.outsideLine(dumpEnd, text, atEOF), 0
		case l.filter != nil && l.filter.options.SkipEmpty && l.onlyDelimiters(text[:end]):
			return l.outsideLine(emptyRecord, text, atEOF), 0
		}
		return stop{fault: fault}, 0
	}
	lines := scan.CountLines(b, &l.dialect)
	if l.filter == nil {
		return stop{}, lines
	}
	rows, why := l.filter.passes(b, lines)
	if b == &l.batch {
		rows, why, l.filtered = l.filter.outsideFrame(b, rows, why)
	}
	return why, lines - l.truncate(b, rows)
}

// truncate returns the number of lines that it dropped.
func (l *batcher) truncate(b *record.Batch, rows int) int {
	whole := b.Raw
	b.Truncate(rows)
	return bytes.Count(whole[len(b.Raw):], []byte(l.dialect.LineBreak()))
}

func (l *batcher) outsideLine(why detect.Role, text []byte, atEOF bool) stop {
	end, next := l.dialect.CutLine(text)
	if end == next && !atEOF {
		return stop{}
	}
	return stop{outside: why, size: next}
}

// blank reports whether a line holds nothing but blanks. Delimiters alone make
// a record, even where they are tabs.
func blank(d *scan.Dialect, line []byte) bool {
	for _, c := range line {
		if c != '\r' && c != '\n' && !d.Blank(c) {
			return false
		}
	}
	return true
}

// onlyDelimiters reports whether a line is an empty record, of whatever width.
func (l *batcher) onlyDelimiters(line []byte) bool {
	for scan.HasToken(line, l.dialect.Delimiter) {
		line = line[len(l.dialect.Delimiter):]
	}
	return len(line) == 0
}
