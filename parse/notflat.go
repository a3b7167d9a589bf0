package parse

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/internal/detect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// refuseNonTable names what a failed download or a crash has left in place of a table.
// Positional records may hold any bytes, and a file read as whole lines any text.
func (r *Reader) refuseNonTable() error {
	o := &r.options
	if len(o.Widths) > 0 {
		return nil
	}
	text, complete := r.input.text()
	if len(text) > detect.SampleSize {
		text, complete = text[:detect.SampleSize], false
	}
	refuse := func(kind string, hints []record.Hint) error {
		return r.locate(nil, 0, record.Fault{Err: record.ErrNotFlat, Message: "this is " + kind + ", " + record.ErrNotFlat.Error(), Hints: hints})
	}
	if o.Delimiter == nil && o.Encoding == "" && isBinary(text) {
		return refuse("binary data", record.Hints("if it is a table all the same, give its %v or %v", record.OptDelimiter, record.OptEncoding))
	}
	if kind, advice := documentKind(bytes.TrimSpace(text), complete); kind != "" && (o.Delimiter == nil || *o.Delimiter != "") && (o.Skip == nil || *o.Skip == 0) {
		return refuse(kind, record.Hints("%s; to take each line for a value, give %v %v", advice, record.OptDelimiter.To("none"), record.OptQuote.To("none")))
	}
	return r.refuseNULs(text, 0, len(text))
}

// isBinary reports whether text opens with more kinds of control character than any dialect has use for.
func isBinary(text []byte) bool {
	text = text[:min(len(text), 1<<10)]
	kinds, count := uint32(0), 0
	for _, c := range text {
		if c < ' ' && c != '\t' && c != '\n' && c != '\r' {
			kinds, count = kinds|1<<c, count+1
		}
	}
	return bits.OnesCount32(kinds) > 10 && count > len(text)/16 && !utf8.Valid(text[:max(0, bytes.LastIndexFunc(text, func(c rune) bool { return c < utf8.RuneSelf }))])
}

// documentKind names the HTML, XML, JSON or listing that text is. A table whose first cell holds such a thing is none.
func documentKind(text []byte, complete bool) (kind, advice string) {
	const download = "a download may have failed"
	line, _, _ := bytes.Cut(text, []byte("\n"))
	switch line = bytes.TrimSpace(line); {
	case len(line) == 0:
	case line[0] == '{' || line[0] == '[':
		if isJSON(text, complete) {
			return "JSON", download
		}
	case line[0] == '<' && (line[len(line)-1] == '>' || !endsCell(line)):
		return markupKind(text, complete), download
	case scan.HasToken(line, "-[ RECORD 1 ]"), line[0] == '*' && string(bytes.Trim(line, "* ")) == "1. row":
		return "a listing with one field to a line", "have it exported as CSV"
	}
	return "", ""
}

func endsCell(line []byte) bool {
	return slices.ContainsFunc([]string{">,", ">;", ">\t", ">|"}, func(end string) bool { return bytes.Contains(line, []byte(end)) })
}

func markupKind(text []byte, complete bool) string {
	name := text[1:]
	name = name[:max(0, bytes.IndexFunc(name, func(c rune) bool { return c == '>' || unicode.IsSpace(c) }))]
	closing := []byte("</" + string(name) + ">")
	switch lower := strings.ToLower(string(name)); {
	case slices.Contains([]string{"!doctype", "html", "head", "body", "title", "h1", "!--"}, lower):
		return "an HTML page"
	case lower == "?xml", complete && bytes.HasSuffix(text, closing) && bytes.Count(text, closing) == 1:
		return "an XML document"
	}
	return ""
}

// isJSON reports whether text begins with names and values that nothing follows on their last line.
func isJSON(text []byte, complete bool) bool {
	decoder := json.NewDecoder(bytes.NewReader(text))
	var value json.RawMessage
	if err := decoder.Decode(&value); err != nil {
		return !complete && errors.Is(err, io.ErrUnexpectedEOF)
	}
	rest := text[decoder.InputOffset():]
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	return len(rest) == 0 || len(bytes.TrimSpace(line)) == 0 && bytes.IndexByte(value, '"') >= 0
}

// A crash leaves NULs where text was yet to be written. Fewer than these may be data, such as a value's padding.
const nulsOpeningLine, nulsAnywhere = 8, 64

// indexNULs returns where a run of NULs begins, or -1. The text must begin where a line does.
func indexNULs(text []byte, d *scan.Dialect) int {
	for at := 0; ; {
		found := bytes.IndexByte(text[at:], 0)
		if found < 0 || strings.Contains(d.Delimiter, "\x00") {
			return -1
		}
		start := at + found
		at = len(text) - len(bytes.TrimLeft(text[start:], "\x00"))
		if size := at - start; size >= nulsAnywhere || size >= nulsOpeningLine && (start == 0 || bytes.HasSuffix(text[:start], []byte(d.LineBreak()))) {
			return start
		}
	}
}

// firstNULs finds a well-formed record with a run of NULs.
func (s *filter) firstNULs(b *record.Batch) (int, stop) {
	at := indexNULs(b.Raw, &s.table.Dialect)
	if at < 0 {
		return b.Len(), stop{}
	}
	return slices.IndexFunc(b.Rows, func(row record.Row) bool { return int(row.Next) > at }), stop{fault: &record.Fault{At: at, Err: record.ErrNotFlat}}
}

// refuseNULs fails the file for a run in text[from:to]. Records are lost there, so setting one aside would not do.
func (r *Reader) refuseNULs(text []byte, from, to int) error {
	if bytes.IndexByte(text[from:to], 0) < 0 {
		return nil
	}
	d := r.table.Dialect.With(r.options.Settings)
	at := indexNULs(text[from:to], &d)
	if at < 0 {
		return nil
	}
	return r.locate(text[:from+at], from+at, record.Fault{
		At: from + at, Err: record.ErrNotFlat, Message: "a run of NUL bytes begins here, as a crash or a broken copy leaves in place of records",
		Hints: record.Hints("get the file again; to read what is left, add %v %v", record.OptFind.To(`'\x00+'`), record.OptReplace.To("''")),
	})
}
