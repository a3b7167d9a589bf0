package parse

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/flatiron/flatiron/parse/internal/detect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// tags deals out records by their first value.
type tags struct {
	*tableSet
	walker *scan.Walker
	first  record.Batch
	types  map[string]*taggedType
	// headed says that each type begins with a header. Its tag may then be any word.
	headed bool
	// last took the record before, which may lack its end if it was damaged.
	last        *taggedType
	lastDamaged bool
}

type taggedType struct {
	// table is nil until the first record.
	table *tableText
	// widths counts the sample's records by their fields, and width is the commonest.
	widths map[int]int
	width  int
}

// A taggedRecord has 0 fields if it is not well-formed.
type taggedRecord struct {
	tag          []byte
	size, fields int
}

// dealByTag reports whether the file is tagged: because its start shows that, or because the caller has named a tag.
func (s *tableSet) dealByTag() (bool, error) {
	r := s.file
	if r.table.Dialect.Positional() || r.table.Dialect.Delimiter == "" {
		return false, nil
	}
	d := &tags{tableSet: s, walker: scan.NewWalker(r.table.Dialect), types: map[string]*taggedType{}}
	d.headed = len(r.detected.Tagged) > 0 && r.detected.Tagged[0].Header
	// A first record of another width may have been taken for a title.
	text, _ := r.input.text()
	var titles []detect.Omitted
	top := 0
	for _, line := range r.detected.Preamble {
		if first := d.cut(text[top:line.End], true); s.options.Skip == nil && first.fields > 1 && isCode(first.tag) && !s.options.Comments.Match(text[top:]) {
			break
		}
		titles, top = append(titles, line), line.End
	}
	coded := d.survey(text[top:min(len(text), top+detect.SampleSize)])
	if len(r.detected.Tagged) == 0 && (s.byNumber || d.types[s.options.Table] == nil) && !coded {
		return false, nil
	}
	for tag := range d.types {
		s.byNumber = s.byNumber && !isNumber(tag)
	}
	s.deal, top = d.next, 0
	for _, line := range titles {
		if _, err := r.omit(line.End-top, line.Why); err != nil {
			return true, err
		}
		top = line.End
	}
	if t := r.input.tail.trailer; t != nil {
		return true, t.findColumns(nil)
	}
	return true, nil
}

// isCode reports whether a value looks like a tag, as H, 01 and DTL do.
func isCode(value []byte) bool {
	const longest = 8
	return len(value) > 0 && len(value) <= longest &&
		!slices.ContainsFunc(value, func(c byte) bool { return (c < 'A' || c > 'Z') && (c < '0' || c > '9') && c != '_' })
}

// survey learns the sample's types. It reports whether a few codes go with different
// widths, which detection does not accept once a record is damaged.
func (d *tags) survey(text []byte) (coded bool) {
	records, tagged := 0, 0
	for ; len(text) > 0; records++ {
		next := d.cut(text, true)
		text = text[next.size:]
		tag := string(next.tag)
		known := slices.ContainsFunc(d.file.detected.Tagged, func(t detect.Tagged) bool { return t.Tag == tag })
		if next.fields == 0 || tag == "" || !known && !isCode(next.tag) && tag != d.options.Table {
			continue
		}
		if d.types[tag] == nil {
			d.types[tag] = &taggedType{widths: map[int]int{}}
		}
		t := d.types[tag]
		if t.widths[next.fields]++; t.widths[next.fields] > t.widths[t.width] {
			t.width = next.fields
		}
		tagged++
	}
	widths, repeated := map[int]bool{}, map[int]bool{}
	for _, t := range d.types {
		if widths[t.width] = true; t.widths[t.width] > 1 {
			repeated[t.width] = true
		}
	}
	return (len(repeated) > 1 || len(repeated) == 1 && len(widths) > 1 && len(d.types) <= 3 && !d.file.detected.Header) &&
		len(d.types) <= MaxTables && 4*tagged >= 3*records
}

// cut finds the record that text begins with. Its size is 0 if that takes more text.
func (d *tags) cut(text []byte, atEOF bool) taggedRecord {
	dialect := &d.file.table.Dialect
	end, line := dialect.CutLine(text)
	if end == line && !atEOF {
		return taggedRecord{}
	}
	next := taggedRecord{size: line}
	tag, _, _ := bytes.Cut(text[:end], []byte(dialect.Delimiter))
	tag = bytes.Trim(tag, " \t")
	next.tag = bytes.TrimSuffix(bytes.TrimPrefix(tag, []byte(dialect.Quote)), []byte(dialect.Quote))
	if d.isPlain(text[:end]) {
		next.fields = bytes.Count(text[:end], []byte(dialect.Delimiter)) + 1
		return next
	}
	if !atEOF {
		text = d.file.wholeLines(text)
	}
	width := 0
	if t := d.types[string(next.tag)]; t != nil {
		width = t.width
	}
	d.first.Reset(text, max(width, 1))
	row, fault := d.walker.Record(&d.first, 0, atEOF)
	size, fields := int(row.Next), d.first.Columns
	if size == 0 && fault == nil && len(text) <= d.options.MaxRecord {
		return taggedRecord{}
	} else if size == 0 {
		size, fields = d.walker.Measure(text, 0)
	}
	// A stray qualifier must not carry off the lines of other tables.
	if size == line || size > line && (width == 0 || width == fields) {
		next.size, next.fields = size, fields
	}
	return next
}

// isPlain reports whether a line is a whole record in which only the delimiters count.
func (d *tags) isPlain(line []byte) bool {
	dialect := &d.file.table.Dialect
	holds := func(token string) bool { return token != "" && bytes.IndexByte(line, token[0]) >= 0 }
	return dialect.Newline == "" && len(dialect.Delimiter) == 1 && !dialect.Trim && !holds(dialect.Quote) && !holds(dialect.EscapeChar()) && !holds("\r")
}

func (d *tags) next(context.Context) error {
	r := d.file
	if r.rewriter != nil {
		r.rewriter.Release(r.input.offset)
	}
	text, atEOF := r.input.text()
	if len(text) == 0 && atEOF {
		_, err := r.readTail()
		return err
	}
	next := d.cut(text, atEOF)
	if next.size == 0 {
		if len(r.wholeLines(text)) == 0 && len(text) > r.longestRefused() {
			return r.locate(text, 0, r.tooLong(0))
		}
		return r.more()
	}
	var err error
	switch end, line := r.table.Dialect.CutLine(text); {
	case r.options.Comments.Match(text):
		_, err = r.omit(line, detect.Comment)
	case blank(&r.table.Dialect, text[:end]):
		_, err = r.omit(line, detect.Blank)
	case len(bytes.Trim(text[:end], r.table.Dialect.Delimiter)) == 0 && !d.lastDamaged:
		_, err = r.omit(line, emptyRecord)
	default:
		err = d.place(next, text[:next.size])
	}
	return err
}

// place gives a record to its table. A line with no tag may be the rest of the record before.
func (d *tags) place(next taggedRecord, text []byte) (err error) {
	r, t := d.file, d.types[string(next.tag)]
	isNew := isCode(next.tag) || len(next.tag) > 0 && (d.headed && next.fields > 1 || string(next.tag) == d.options.Table)
	switch {
	case t != nil:
	// What goes to a table that is left out is never checked, so it must not be a record of another.
	case d.last != nil && next.fields != d.last.width && (d.lastDamaged || !isNew) && (d.wants(d.last.table) || d.lastDamaged && !isNew):
		t = d.last
	case isNew:
		t = new(taggedType)
		d.types[string(next.tag)] = t
	default:
		return d.refuse(next)
	}
	if t.table == nil {
		o := d.inDialectOf(r)
		if o.Header == nil {
			o.Header = &d.headed
		}
		if t.table, err = d.add(string(next.tag), o, r.table.Dialect.LineBreak()); err != nil {
			return err
		}
		t.table.framed = *o.Header
	}
	if d.types[string(next.tag)] == t {
		r.counts.Records++ // for a trailer's count
		t.width = cmp.Or(t.width, next.fields)
		d.lastDamaged = next.fields < t.width
	} else {
		d.lastDamaged = d.lastDamaged && d.wants(t.table)
	}
	d.last = t
	err = d.give(t.table, text, r.line, r.input.offset)
	r.passOutside(next.size)
	return err
}

func (d *tags) refuse(next taggedRecord) error {
	r := d.file
	b, err := r.settle(outcome{size: next.size, err: r.locate(r.input.unread(), 0, record.Fault{
		Err: record.ErrLayout, Message: fmt.Sprintf("the line belongs to no table: %.40q is no record type's tag", next.tag),
		Hints: record.Hints("%v and %v leave out lines above and below the records", record.OptSkip, record.OptSkipLast),
	})})
	if d.last = nil; err != nil {
		return err
	}
	return d.noteRefused(b)
}
