package rules

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// NewRewriter reads text, whose lines end in newline. Unwrap, if set, is the qualifier of records that were quoted whole.
func NewRewriter(text io.Reader, rules []Rule, newline, unwrap string) *Rewriter {
	w := &Rewriter{dialect: scan.Dialect{Newline: newline}, input: bufio.NewScanner(text), line: 1}
	w.editor.rules = rules
	if unwrap != "" {
		w.unwrapper = newUnwrapper(unwrap, newline)
	}
	w.input.Buffer(make([]byte, 64<<10), maxRuleLine)
	w.input.Split(w.rewriteLines)
	return w
}

// A Rewriter is text as the rules leave it.
type Rewriter struct {
	dialect   scan.Dialect
	input     *bufio.Scanner
	editor    lineEditor
	unwrapper *unwrapper
	// line, read and written place the next line in the original and the rewritten text.
	line, read, written int64
	output, unread      []byte
	originals
}

func (w *Rewriter) Read(p []byte) (int, error) {
	for len(w.unread) == 0 {
		if !w.input.Scan() {
			return 0, w.failure()
		}
		w.unread = w.input.Bytes()
	}
	n := copy(p, w.unread)
	w.unread = w.unread[n:]
	return n, nil
}

func (w *Rewriter) failure() error {
	switch err := w.input.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return w.locate(nil, record.Fault{
			Err: record.ErrTooLong, Message: fmt.Sprintf("the line is longer than the %d MiB that can be rewritten", maxRuleLine>>20),
			Hints: record.Hints("if lines end in another way, give it with %v", record.OptNewline),
		})
	case err != nil:
		return err
	}
	return io.EOF
}

func (w *Rewriter) locate(line []byte, fault record.Fault) error {
	b := record.Batch{Raw: line, Line: w.line, Offset: w.read, LineBreak: w.dialect.LineBreak()}
	return b.Locate(0, fault)
}

// rewriteLines is a [bufio.SplitFunc] whose token is some whole lines, rewritten.
func (w *Rewriter) rewriteLines(data []byte, atEOF bool) (used int, token []byte, err error) {
	const enough = 64 << 10
	w.output = w.output[:0]
	for used < len(data) && len(w.output) < enough {
		text, size := w.nextLine(data[used:], atEOF)
		if size == 0 {
			break
		}
		original, had := data[used:used+size], len(w.output)
		if fault := w.edit(text); fault != nil {
			return 0, nil, w.locate(original, *fault)
		}
		w.advance(original, w.output[had:])
		used += size
	}
	if used == 0 {
		return 0, nil, nil
	}
	w.keep(data[:used])
	return used, w.output, nil
}

// nextLine returns the first line of data, or its first record opened, and how
// much of data that was. The size is 0 if more is needed.
func (w *Rewriter) nextLine(data []byte, atEOF bool) (text []byte, size int) {
	end, next := w.dialect.CutLine(data)
	switch {
	case end == next && !atEOF:
		return nil, 0
	case w.unwrapper != nil:
		return w.unwrapper.open(data, next, atEOF)
	}
	return data[:next], next
}

// edit adds lines to the output, as the rules leave them.
func (w *Rewriter) edit(text []byte) (fault *record.Fault) {
	for len(text) > 0 && fault == nil {
		end, next := w.dialect.CutLine(text)
		w.output, fault = w.editor.edit(w.output, text[:end])
		w.output, text = append(w.output, text[end:next]...), text[next:]
	}
	return fault
}

// advance moves past a line, and notes it if it has changed.
func (w *Rewriter) advance(original, rewritten []byte) {
	read, written := w.read+int64(len(original)), w.written+int64(len(rewritten))
	if !bytes.Equal(original, rewritten) {
		w.note(lineChange{w.read, read, w.written, written})
	}
	w.read, w.written = read, written
	w.line += int64(bytes.Count(original, []byte(w.dialect.LineBreak())))
}
