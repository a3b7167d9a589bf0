package xmlin

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

const (
	firstRead = 8 << 10
	usualRead = 64 << 10
)

// decoded returns a document as UTF-8. A byte order mark overrules its declaration.
func decoded(r io.Reader) (io.Reader, scan.Encoding, error) {
	source := bufio.NewReaderSize(r, 256)
	start, err := source.Peek(source.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, scan.Encoding{}, err
	}
	encoding, marked := scan.EncodingByBOM(start)
	if marked {
		_, err = source.Discard(len(encoding.BOM()))
	} else {
		encoding, err = declaredEncoding(start)
	}
	return encoding.NewReader(source), encoding, err
}

func declaredEncoding(start []byte) (scan.Encoding, error) {
	declaration, _, _ := bytes.Cut(start, []byte("?>"))
	_, rest, _ := bytes.Cut(declaration, []byte("encoding"))
	words := bytes.FieldsFunc(rest, func(r rune) bool { return r == '"' || r == '\'' || r == '=' || r <= ' ' })
	// A declaration that can be read bytewise is not in UTF-16, whatever .NET's string writer made it say.
	if !bytes.HasPrefix(start, []byte("<?xml")) || len(words) == 0 || bytes.HasPrefix(bytes.ToLower(words[0]), []byte("utf-16")) {
		return scan.Encoding{}, nil
	}
	return scan.LookupEncoding(string(words[0]))
}

// more at least doubles the unread text, so that reading a token again stays linear.
func (r *Reader) more() bool {
	unread := len(r.in.Raw) - r.at
	if unread > r.maxToken {
		r.tooLong()
	}
	if r.readErr != nil || r.err != nil {
		return false
	}
	const kept = 128 // for the excerpt in an error
	r.discard(max(0, min(r.at, r.mark)-kept))
	text := r.in.Raw
	room := max(unread+1, int(min(usualRead, firstRead+4*r.in.Offset)))
	text = slices.Grow(text, room)
	for least, most := len(text)+unread, len(text)+room; len(text) <= least && r.readErr == nil; {
		if r.readErr = r.ctx.Err(); r.readErr == nil {
			var n int
			n, r.readErr = r.source.Read(text[len(text):most])
			text = text[:len(text)+n]
		}
	}
	r.in.Raw = text
	r.survey()
	return true
}

// survey looks over the text once, so that its values need not be checked one by one.
func (r *Reader) survey() {
	text := r.in.Raw
	// The last tag ends between characters.
	whole := text[r.at:max(r.at, bytes.LastIndexByte(text, '>'))]
	r.special, r.legalEnd = controls.Find(r.special, whole), 0
	// U+FFFE and U+FFFF begin with these two bytes.
	if r.special.Empty() && scan.InvalidUTF8(whole) < 0 && !bytes.Contains(whole, []byte("\xEF\xBF")) {
		r.legalEnd = r.at + len(whole)
	}
	r.special = specials.Find(r.special, text)
}

// discard drops the first n bytes of the text, and keeps count of where the rest is.
func (r *Reader) discard(n int) {
	text, midLine := r.in.Raw, r.in.MidLine
	lineStart := bytes.LastIndexByte(text[:n], '\n') + 1
	if lineStart > 0 {
		midLine = 0
	}
	r.in = record.Batch{
		Line: r.in.LineAt(n), MidLine: midLine + int64(utf8.RuneCount(text[lineStart:n])), Offset: r.in.Offset + int64(n),
		Raw: text[:copy(text, text[n:])],
	}
	r.at, r.mark = r.at-n, r.mark-n
}

// find returns how far ahead a token is. If there is none, that is an error.
func (r *Reader) find(token string) int {
	for {
		if found := bytes.Index(r.in.Raw[r.at:], []byte(token)); found >= 0 {
			return found
		}
		if !r.more() {
			r.endOfText()
			return -1
		}
	}
}

func (r *Reader) endOfText() {
	switch end := len(r.in.Raw); {
	case errors.Is(r.readErr, scan.ErrUndecodable):
		r.mark = end
		r.Refuse(record.Fault{
			Err: record.ErrEncoding, Message: "the next bytes are not valid " + r.encoding.String(),
			Hints: record.Hints("the XML declaration must name the file's real encoding"),
		})
	case !errors.Is(r.readErr, io.EOF):
		r.Stop(r.readErr)
	case len(r.starts) > 0:
		r.fail(end, fmt.Sprintf("the XML ends inside %s", r.current()))
	case !r.sawRoot || r.at < end:
		r.fail(end, "the XML ends too soon")
	}
}
