package schema

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
	"github.com/flatiron/flatiron/parse/schema/layout"
	"github.com/flatiron/flatiron/parse/xmlout"
)

// ErrInexpressible is wrapped by the error for a file that no schema can describe.
var ErrInexpressible = errors.New("a BizTalk schema cannot describe")

// Draft returns the layout that gives the same XML as reading a table with its
// dialect. Opening is the text before the first record, such as a header row:
// it becomes the root's tag, so it is checked and left out of the XML.
func Draft(t scan.Table, names []string, opening string, shape xmlout.Options) (*layout.Schema, error) {
	d := t.Dialect
	if problem := inexpressible(t); problem != "" {
		return nil, fmt.Errorf("%w %s", ErrInexpressible, problem)
	}
	row := draftRecord(cmp.Or(shape.Record, "Record"), names, d.Widths)
	if row.Min, row.Max = 0, layout.Unbounded; !d.Positional() {
		row.Delimiter = d.Delimiter
		for _, f := range row.Children {
			f.Pad, f.Wrap, f.Escape = "", d.Quote, d.EscapeChar()
		}
	}
	if t.TrailingDelimiter {
		row.Order = layout.Postfix
	}
	s := draftRoot(shape, cmp.Or(d.Newline, t.LineEnd), row)
	s.Root.Tag, s.ShortLastField = opening, d.Ragged
	return s, nil
}

func inexpressible(t scan.Table) string {
	d, escape := t.Dialect, t.Dialect.EscapeChar()
	switch {
	case d.LongQuote():
		return "a qualifier of several characters"
	case d.QuoteToken != "":
		return "a quote token"
	case d.Null != "":
		return "a NULL word"
	case d.Trim:
		return "blanks that are dropped on both sides of a field"
	}
	for rest := t.Sample; escape != ""; {
		var found bool
		if _, rest, found = bytes.Cut(rest, []byte(escape)); !found {
			break
		}
		size := d.Escapable(rest)
		if size == 0 {
			return "an escape character that is also data"
		}
		rest = rest[size:]
	}
	return ""
}

func draftRecord(name string, fields []string, widths []int) *layout.Node {
	n := &layout.Node{Kind: layout.Record, Name: name, Min: 1, Max: 1}
	n.Positional = len(widths) > 0
	for i, name := range xmlout.Names(fields) {
		f := &layout.Node{Name: name, Min: 1, Max: 1}
		if f.Pad = " "; n.Positional {
			f.Length = widths[i]
		}
		n.Children = append(n.Children, f)
	}
	return n
}

func draftRoot(shape xmlout.Options, lineEnd string, children ...*layout.Node) *layout.Schema {
	root := &layout.Node{Kind: layout.Record, Name: cmp.Or(shape.Root, "Records"), Namespace: shape.Namespace, Min: 1, Max: 1, Children: children}
	root.Delimiter, root.Order = cmp.Or(lineEnd, crlf), layout.Postfix
	return &layout.Schema{Root: root}
}

// A RecordType is one kind of line in a positional file.
type RecordType struct {
	// Tag begins each such line.
	Tag string
	// Widths cover the whole line or, where a sample shows that, what follows the tag.
	Widths []int
	// Names has one entry for each width. An empty one is made up.
	Names []string
}

// A sighting is what a sample shows of one record type.
type sighting struct {
	RecordType
	count       int
	first, last bool
	// afterTag and whole say that some line fits the widths after its tag, or with it.
	afterTag, whole bool
}

// DraftTagged returns the layout of a positional file of several record types,
// from a decoded sample that may be empty. A type that the sample has only in its
// first line is the header, and likewise the trailer. With no sample, they are
// the first and last of three types or more. The rest may come in any order.
func DraftTagged(sample io.Reader, types []RecordType, ragged bool, shape xmlout.Options) (*layout.Schema, error) {
	seen := make([]sighting, len(types))
	for i, t := range types {
		seen[i].RecordType = t
	}
	lineEnd, lines, err := survey(sample, seen, ragged)
	if err != nil {
		return nil, err
	}
	if lines == 0 && len(seen) > 2 {
		seen[0].first, seen[0].count, seen[len(seen)-1].last, seen[len(seen)-1].count = true, 1, true, 1
	}
	var header, details, trailer []*layout.Node
	for _, s := range seen {
		switch {
		case s.first && s.count == 1 && len(seen) > 1:
			header = append(header, s.draft("Header"))
		case s.last && s.count == 1 && len(seen) > 2:
			trailer = append(trailer, s.draft("Trailer"))
		default:
			details = append(details, s.draft(cmp.Or(shape.Record, "Record")+s.Tag))
		}
	}
	names := make([]string, len(details))
	for i, n := range details {
		names[i] = n.Name
	}
	for i, name := range xmlout.Names(names) {
		details[i].Name = name
	}
	body := &layout.Node{Kind: layout.Choice, Children: details}
	if len(details) == 1 {
		body, details[0].Name = details[0], cmp.Or(shape.Record, "Record")
	}
	body.Min, body.Max = 0, layout.Unbounded
	s := draftRoot(shape, lineEnd, slices.Concat(header, []*layout.Node{body}, trailer)...)
	s.ShortLastField = ragged
	return s, nil
}

func (s *sighting) draft(name string) *layout.Node {
	n := draftRecord(name, s.Names, s.Widths)
	if n.Tag = s.Tag; s.afterTag && !s.whole {
		n.Children[0].Gap = utf8.RuneCountInString(s.Tag)
	}
	return n
}

// survey reads the sample's lines, and refuses one that no type fits.
func survey(sample io.Reader, seen []sighting, ragged bool) (lineEnd string, lines int64, err error) {
	scanner := bufio.NewScanner(sample)
	scanner.Buffer(nil, defaultMaxRecord)
	scanner.Split(func(text []byte, atEOF bool) (int, []byte, error) {
		size, line, err := bufio.ScanLines(text, atEOF)
		if lineEnd == "" && size > 0 {
			lineEnd = string(text[len(line):size])
		}
		return size, line, err
	})
	last := &sighting{}
	for number := int64(1); scanner.Scan(); number++ {
		line := trimEndMarks(scanner.Bytes())
		if len(line) == 0 {
			continue
		}
		s, fault := sight(line, seen, ragged)
		if fault != nil {
			return "", 0, (&record.Batch{Raw: line, Line: number}).Locate(0, *fault)
		}
		s.count, s.first, last, lines = s.count+1, s.first || lines == 0, s, lines+1
	}
	last.last = true
	return lineEnd, lines, scanner.Err()
}

func sight(line []byte, seen []sighting, ragged bool) (*sighting, *record.Fault) {
	var s *sighting
	for i := range seen {
		if dialect.HasToken(line, seen[i].Tag) && (s == nil || len(seen[i].Tag) > len(s.Tag)) {
			s = &seen[i]
		}
	}
	if s == nil {
		return nil, &record.Fault{Err: ErrMismatch, Message: "the line begins with none of the tags", Hint: "add a --tag for it"}
	}
	length, total := utf8.RuneCount(line), 0
	for _, width := range s.Widths {
		total += width
	}
	whole := length == total || ragged && length < total && length >= total-s.Widths[len(s.Widths)-1]
	afterTag := !ragged && length == total+utf8.RuneCountInString(s.Tag)
	if s.whole, s.afterTag = s.whole || whole, s.afterTag || afterTag; whole == afterTag || s.whole == s.afterTag {
		return nil, &record.Fault{
			At: len(line), Err: record.ErrLineLength, Want: total, Got: length,
			Message: fmt.Sprintf("the line's length is %d, but the widths of %s add up to %d", length, s.Tag, total),
		}
	}
	return s, nil
}
