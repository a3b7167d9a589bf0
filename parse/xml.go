package parse

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/xmlout"
)

// XMLOptions shape the XML of a table.
type XMLOptions = xmlout.Options

// WriteXML writes the records of r as one document, with an element for each
// of names. After a failure the root is left unclosed, so that no XML parser
// takes the output for whole.
func WriteXML(ctx context.Context, w io.Writer, r record.Reader, names []string, options XMLOptions) error {
	if err := options.Validate(); err != nil {
		return err
	}
	table, out := xmlout.NewTable(names, options), bufio.NewWriterSize(w, 16<<10)
	out.WriteString(table.Head)
	err := record.Drain(ctx, r, func() record.Stage { return &xmlStage{encoder: table.NewEncoder(), out: out} })
	if err == nil {
		out.WriteString(table.Tail)
	} else {
		out.WriteByte('\n')
	}
	if flushErr := out.Flush(); err == nil {
		return flushErr
	}
	return err
}

// Check reads r as [WriteXML] does, and fails where that would, but writes nothing.
func Check(ctx context.Context, r record.Reader) error {
	table := xmlout.NewTable(nil, XMLOptions{})
	return record.Drain(ctx, r, func() record.Stage { return &xmlStage{encoder: table.NewEncoder()} })
}

var errColumns = errors.New("parse: a batch has a different number of columns than there are names")

type xmlStage struct {
	encoder *xmlout.Encoder
	// out is nil when only checking.
	out      *bufio.Writer
	refusals []record.Refusal
	// text is the XML of the rows before next.
	text []byte
	next int
}

func (s *xmlStage) Prepare(b *record.Batch) {
	s.refusals, s.text, s.next = s.refusals[:0], s.text[:0], 0
	if b.Kind != record.Records && b.Kind != record.Header {
		return
	}
	if s.refusals = s.encoder.Check(s.refusals, b); b.Kind == record.Records && s.writes(b) && len(s.refusals) == 0 {
		s.text, s.next = s.encoder.Append(s.text, b, 0, b.Len())
	}
}

func (s *xmlStage) writes(b *record.Batch) bool {
	return s.out != nil && b.Columns == s.encoder.Columns()
}

func (s *xmlStage) Commit(b *record.Batch) error {
	if b.Kind == record.Header {
		// Names are made legal, but bytes that don't decode mean that the encoding is wrong.
		if len(s.refusals) > 0 && errors.Is(s.refusals[0].Fault.Err, record.ErrEncoding) {
			return b.Refuse(0, s.refusals[0].Fault)
		}
		return nil
	}
	if b.Len() > 0 && s.out != nil && !s.writes(b) {
		return errColumns
	}
	for _, refusal := range s.refusals {
		if err := s.writeUpTo(b, refusal.Row); err != nil {
			return err
		}
		if err := b.Refuse(refusal.Row, refusal.Fault); err != nil {
			return err
		}
		s.next++
	}
	return s.writeUpTo(b, b.Len())
}

func (s *xmlStage) writeUpTo(b *record.Batch, row int) error {
	for s.out != nil {
		if err := record.Send(s.out, s.text); err != nil || s.next == row {
			s.text = s.text[:0]
			return err
		}
		s.text, s.next = s.encoder.Append(s.text[:0], b, s.next, row)
	}
	return nil
}
