// Package write turns records into text in a target dialect, and refuses what would not read back.
package write

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A Source is a reader that knows how its text was written, as a parse.Reader does.
type Source interface {
	record.Reader
	Table() scan.Table
	Encoding() scan.Encoding
	BOM() bool
}

// Table writes the records of source to w.
func Table(ctx context.Context, w io.Writer, source Source, target dialect.Target) error {
	first, err := newPlan(source, target)
	if err != nil {
		return err
	}
	out := &output{Writer: bufio.NewWriterSize(w, 16<<10), quote: first.to.Quote}
	if target.Quote == nil {
		out.encodedQuote, _ = first.encoding.Encode(nil, []byte(first.to.Quote))
	}
	out.Write(first.opening)

	err = record.Drain(ctx, source, func() record.Stage {
		p, err := first.forDialect(source, out.qualified)
		return &writeStage{plan: p, err: err, out: out}
	})
	if refusal, ok := errors.AsType[*record.Error](err); ok && errors.Is(err, errQualifierInValue) {
		refusal.Hints = out.longQuotes.suggest(ctx, source, first)
	}
	if flushErr := out.Flush(); err == nil {
		return flushErr
	}
	return err
}

// An output is where all stages commit their text, and what they have found in it.
type output struct {
	*bufio.Writer
	longQuotes longQuotes
	// Quote is the first plan's qualifier. Qualified says that it has been written.
	quote        string
	encodedQuote []byte
	qualified    bool
}

func (o *output) lookForQualifier(text []byte) {
	o.qualified = o.qualified || len(o.encodedQuote) > 0 && bytes.Contains(text, o.encodedQuote)
}

// A writeStage tries the quickest way that fits a whole batch. If that meets
// anything that cannot be written, it goes over the batch record by record.
type writeStage struct {
	*plan
	err error
	out *output

	// text is the prepared output. It may be the batch's own text.
	text     []byte
	refusals []refusal
	seen     longQuotes

	lengths, committed []uint32

	built, encoded, value, tokenized, restored, scratch []byte
	// found marks the batch's special bytes, for writing it field by field.
	found      scan.Mask
	formatters []lineFormatter
	pads       *scan.Padder
}

// A lineFormatter writes the records that get one line end.
type lineFormatter struct {
	*scan.Formatter
	lineEnd string
}

// A refusal is a record that is missing from the prepared text at an offset.
type refusal struct {
	record.Refusal
	at int
}

func (s *writeStage) Prepare(b *record.Batch) {
	if s.prepareText(b); s.err == nil {
		s.measure(b)
	}
}

func (s *writeStage) prepareText(b *record.Batch) {
	s.text, s.refusals = nil, s.refusals[:0]
	if s.err != nil || b.Kind == record.Rejected || b.Kind == record.Header && s.target.OmitHeader {
		return
	}
	if b.Kind == record.Outside {
		s.prepareOutside(b)
		return
	}
	if s.to.LongQuote() {
		s.seen = longQuotesIn(b)
	}
	if !s.admits(b) {
		s.prepareEach(b)
		return
	}
	if text, ok := s.whole(b); ok {
		if s.text, ok = s.encode(text); ok {
			return
		}
	}
	s.prepareEach(b)
}

func (s *writeStage) Commit(b *record.Batch) error {
	if s.err != nil {
		return s.err
	}
	s.out.longQuotes |= s.seen
	s.commitLengths(s.target.Lengths)
	// A qualifier that was only copied is proved, and so will not change.
	if s.to.Quote == s.out.quote && b.Kind != record.Outside && !bytes.Equal(s.text, b.Raw) {
		s.out.lookForQualifier(s.text)
	}
	done := 0
	for _, r := range s.refusals {
		if err := record.Send(s.out.Writer, s.text[done:r.at]); err != nil {
			return err
		}
		if b.Kind == record.Outside {
			return b.Locate(r.Fault.At, r.Fault)
		}
		if err := b.Refuse(r.Row, r.Fault); err != nil {
			return err
		}
		done = r.at
	}
	return record.Send(s.out.Writer, s.text[done:])
}

// whole returns the batch's output in UTF-8, unless it needs care.
func (s *writeStage) whole(b *record.Batch) ([]byte, bool) {
	if s.splice != nil {
		if text, ok := s.splice.apply(b, s.seen); ok {
			return text, true
		}
	}
	s.built = s.built[:0]
	if s.template == nil || b.Kind == record.Header || b.Len() > 0 && s.lineEnd(b, b.Len()-1) == "" {
		s.found = s.special.Find(s.found, b.Raw)
		for row := range b.Rows {
			var fault *record.Fault
			if s.built, fault = s.appendRecord(s.built, b, row); fault != nil {
				return nil, false
			}
		}
		return s.built, true
	}
	other := func(dst []byte, f record.Field, column int) ([]byte, bool) {
		cell := cellOf(b)
		s.describe(&cell, b, f, column)
		dst, fault := s.appendCell(dst, &cell, true)
		return dst, fault == nil
	}
	for from := 0; from < b.Len(); {
		lineEnd, to := s.lineEnd(b, from), from+1
		for to < b.Len() && s.lineEnd(b, to) == lineEnd {
			to++
		}
		var ok bool
		if s.to.Positional() {
			s.built, ok = s.padder().Format(s.built, b, from, to, lineEnd, other)
		} else {
			s.built, ok = s.formatter(lineEnd).Format(s.built, b, from, to, other)
		}
		if !ok {
			return nil, false
		}
		from = to
	}
	return s.built, true
}

// admits reports whether the target's own test passes every value of the batch, and it has the batch's NULLs.
func (s *writeStage) admits(b *record.Batch) bool {
	if s.target.Admit == nil && s.target.IsNull == nil {
		return true
	}
	if all := s.target.AdmitsAll; all != nil && b.Kind == record.Records && s.target.LineBreaks == nil && all(b) {
		return true
	}
	s.found = s.special.Find(s.found, b.Raw)
	cell := cellOf(b)
	for row := range b.Rows {
		for column, f := range b.Record(row) {
			s.describe(&cell, b, f, column)
			if s.target.IsNull != nil && !cell.Header && s.target.IsNull(cell) != cell.Null {
				return false
			}
			if s.isSpecial(f) || !cell.Null && s.reserved(cell.Value) {
				// Only writing the value shows what becomes of it.
				s.scratch, _ = s.appendCell(s.scratch[:0], &cell, true)
			}
			if s.target.Admit != nil && s.target.Admit(cell) != nil {
				return false
			}
		}
	}
	return true
}

func (s *writeStage) padder() *scan.Padder {
	if s.pads == nil {
		s.pads = scan.NewPadder(s.to, s.template.Bare)
	}
	return s.pads
}

func (s *writeStage) formatter(lineEnd string) *scan.Formatter {
	for _, f := range s.formatters {
		if f.lineEnd == lineEnd {
			return f.Formatter
		}
	}
	template := *s.template
	for range s.columns - 1 {
		template.Separators = append(template.Separators, s.to.Delimiter)
	}
	template.Separators = append(template.Separators, lineEnd)
	f := scan.NewFormatter(template)
	s.formatters = append(s.formatters, lineFormatter{f, lineEnd})
	return f
}

func (s *writeStage) encode(text []byte) ([]byte, bool) {
	if s.encoding.IsUTF8() {
		return text, !s.converts || scan.InvalidUTF8(text) < 0
	}
	var bad int
	s.encoded, bad = s.encoding.Encode(s.encoded[:0], text)
	return s.encoded, bad < 0
}

func (s *writeStage) prepareEach(b *record.Batch) {
	s.encoded, s.found = s.encoded[:0], s.special.Find(s.found, b.Raw)
	for row := range b.Rows {
		var fault *record.Fault
		if s.built, fault = s.appendRecord(s.built[:0], b, row); fault == nil {
			fault = s.appendEncoded(s.built, b, row)
		}
		if fault != nil {
			s.refusals = append(s.refusals, refusal{record.Refusal{Row: row, Fault: *fault}, len(s.encoded)})
		}
	}
	s.text = s.encoded
}

// appendEncoded adds the text of one record to s.encoded, whole or not at all.
func (s *writeStage) appendEncoded(text []byte, b *record.Batch, row int) *record.Fault {
	if !s.converts {
		s.encoded = append(s.encoded, text...)
		return nil
	}
	encoded, bad := s.encoding.Encode(s.encoded, text)
	if bad < 0 {
		s.encoded = encoded
		return nil
	}
	fault := s.encoding.Explain(text[bad:])
	fault.At = int(b.Rows[row].Start)
	for _, f := range b.Record(row) {
		if _, at := s.encoding.Encode(nil, b.Value(f)); at >= 0 {
			fault.At = b.Source(f, at)
			break
		}
	}
	return &fault
}
