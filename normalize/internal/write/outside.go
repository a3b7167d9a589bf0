package write

import (
	"bytes"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// prepareOutside copies lines that are not part of the table, since an importer
// may be set to skip them. They take the new line end, so that it can count them.
// One that has the table's columns is written as a row, or it would not be known again.
func (s *writeStage) prepareOutside(b *record.Batch) {
	isFinalLF := s.from.Newline == "\r" && string(b.Raw) == "\n" // no line end in another dialect
	if s.target.BareTable || b.Unwanted || isFinalLF && s.to.Newline != s.from.Newline {
		return
	}
	text := b.Raw
	if s.respells || s.transcodes {
		text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	}
	// A label before the row would push all later blocks out of place.
	if b.AsRow != nil && s.respells && (!s.blocks || len(text) == len(b.AsRow.Raw)) {
		s.prepareRow(b, text[:len(text)-len(b.AsRow.Raw)])
		return
	}
	if s.blocks {
		var fault *record.Fault
		if s.built, fault = s.outsideAsBlocks(s.built[:0], text); fault != nil {
			s.refusals = append(s.refusals, refusal{Refusal: record.Refusal{Fault: *fault}})
			return
		}
		text = s.built
	} else if s.to.Newline != s.from.Newline || s.to.Delimiter != s.from.Delimiter {
		s.built = s.built[:0]
		for len(text) > 0 {
			end, next := s.from.CutLine(text)
			s.built = s.appendOutside(s.built, text[:end])
			if end < next && s.to.Newline != "" {
				s.built = append(s.built, s.to.Newline...)
			} else {
				s.built = append(s.built, text[end:next]...)
			}
			text = text[next:]
		}
		text = s.built
	}
	var ok bool
	if s.text, ok = s.encode(text); !ok {
		_, bad := s.encoding.Encode(nil, b.Raw)
		fault := s.encoding.Explain(b.Raw[max(bad, 0):])
		fault.At = max(bad, 0)
		s.refusals = append(s.refusals, refusal{Refusal: record.Refusal{Fault: fault}})
	}
}

// prepareRow writes a line outside the table as a row, after its label, which is ASCII.
func (s *writeStage) prepareRow(b *record.Batch, label []byte) {
	if s.prepareEach(b.AsRow); len(s.refusals) > 0 {
		s.refusals[0].Fault.At += len(b.Raw) - len(b.AsRow.Raw)
		return
	}
	encoded, _ := s.encoding.Encode(nil, label)
	s.text = append(encoded, s.text...)
}

// appendOutside keeps a sep= line true, and a blank line blank.
func (p *plan) appendOutside(dst, line []byte) []byte {
	const mark = "sep="
	if bytes.EqualFold(bytes.Trim(line, `"`), []byte(mark+p.from.Delimiter)) && p.to.Delimiter != "" {
		return append(append(dst, mark...), p.to.Delimiter...)
	}
	if scan.Index(line, p.to.Delimiter) >= 0 && len(bytes.TrimSpace(line)) == 0 {
		return dst
	}
	return append(dst, line...)
}
