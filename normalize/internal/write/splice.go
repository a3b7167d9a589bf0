package write

import (
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A splice writes sound text without looking at its fields: it copies the text,
// and edits only qualifiers, escapes and line ends.
type splice struct {
	requoting *scan.Requoting
	// sameQuoting says that only line ends may need an edit.
	sameQuoting bool
	// conflicts are texts that mean something in the output and not in the input.
	conflicts []string
	// longQuote stands in for the conflict of a qualifier that every batch is searched for anyway.
	longQuote longQuotes
	// lineEnd, if set, is the one that every record gets.
	lineEnd string
}

// newSplice returns nil if the output differs from the input in more than its quoting and line ends.
func (p *plan) newSplice() *splice {
	from, to, target := p.from, p.to, p.target
	if target.Quoting != dialect.Keep || target.LineBreaks != nil || strings.ContainsAny(target.Forbidden, "\r\n") ||
		from.Trim && !p.keepsPadding || from.QuoteToken != "" || from.Delimiter != to.Delimiter || from.Null != to.Null || from.Escape.Text != to.Escape.Text ||
		!slices.Equal(from.Widths, to.Widths) || from.Ragged != to.Ragged {
		return nil
	}
	s := new(splice)
	if to.Newline != from.Newline || target.BareTable {
		if from.Newline != "" || p.usualEnd != "\n" && p.usualEnd != "\r\n" {
			return nil
		}
		s.lineEnd = p.usualEnd
	}
	s.conflicts = slices.Concat(target.Reserved, strings.Split(target.Forbidden, ""))
	if from.Quote == to.Quote && from.Doubles() == to.Doubles() && from.EscapeChar() == to.EscapeChar() && to.QuoteToken == "" {
		s.sameQuoting, s.requoting = true, new(scan.Requoting)
		s.requoting.EndLinesWith(s.lineEnd)
		return s
	}

	hasEscapes := from.Doubles() || from.EscapeChar() != ""
	if from.Quote == "" || to.Quote == "" || p.overlapping != "" || hasEscapes && len(from.Quote) > 1 ||
		max(len(to.Quote), len(from.Quote)) > scan.MaxPiece {
		return nil
	}
	tokens := []string{to.Quote, to.EscapeChar(), to.QuoteToken}
	if i := slices.Index(scan.LongQuotes(), to.Quote); i >= 0 {
		s.longQuote, tokens[0] = 1<<i, ""
	}
	if to.QuoteToken != "" {
		tokens = append(tokens, to.TokenValue())
	}
	for i, token := range tokens {
		// What the input must escape too is edited, unless it is only part of a token.
		if edited := i != 2 && (token == from.Quote || token == from.EscapeChar() && i == 1); token != "" && !edited {
			s.conflicts = append(s.conflicts, token[:1])
		}
	}
	if s.requoting = p.newRequoting(hasEscapes); s.requoting == nil {
		return nil
	}
	s.requoting.EndLinesWith(s.lineEnd)
	return s
}

// newRequoting returns nil if an escaped character has no short spelling in the output.
func (p *plan) newRequoting(hasEscapes bool) *scan.Requoting {
	from, possible := p.from, true
	spell := func(char string) string {
		text, bad := p.appendQualified(nil, p.tokenize(nil, []byte(char)))
		if bad >= 0 || len(text) > scan.MaxPiece {
			possible = false
			return ""
		}
		return string(text)
	}
	if !hasEscapes {
		return scan.NewRequoting(from.Quote, p.to.Quote, func(byte) (string, int) { return "", 1 })
	}
	// A long delimiter or line end after an escape would take more than one byte to recognise.
	if from.EscapeChar() != "" && max(len(from.Delimiter), len(from.Newline)) > 1 {
		return nil
	}
	alone := spell(from.EscapeChar())
	requoting := scan.NewRequoting(from.Quote, p.to.Quote, func(next byte) (string, int) {
		if escaped := []byte{next}; from.Escapable(escaped) > 0 {
			return spell(string(escaped)), 2
		}
		return alone, 1
	})
	if !possible {
		return nil
	}
	return requoting
}

// apply returns the batch's output, unless its fields must be looked at.
func (s *splice) apply(b *record.Batch, seen longQuotes) ([]byte, bool) {
	if seen&s.longQuote != 0 || !b.Sound || slices.ContainsFunc(s.conflicts, func(text string) bool { return scan.Contains(b, text) }) {
		return nil, false
	}
	if run, ok := b.Index.(*scan.Run); ok {
		return run.Requote(b, s.requoting), true
	}
	otherEnd := func(row record.Row) bool { return int(row.Next-row.End) != len(s.lineEnd) }
	return b.Raw, s.sameQuoting && (s.lineEnd == "" || !slices.ContainsFunc(b.Rows, otherEnd))
}
