package sniff

import (
	"bytes"
	"strings"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
)

// mayBeEscaped reports whether the escape is open, and a backslash precedes d's qualifier.
func (s *sniffer) mayBeEscaped(d dialect.Dialect) bool {
	return s.given.Escape == nil && d.Quote != "" && !d.LongQuote() && s.holds(`\`+d.Quote)
}

// readEscaped keeps doubling unless a backslash mends records that doubling breaks.
func (s *sniffer) readEscaped(d dialect.Dialect, reach extent) *trial {
	best := s.read(d, reach)
	if best.misfits() == 0 || !s.mayBeEscaped(d) {
		return best
	}
	for _, d.Escape = range []dialect.Escape{{Char: `\`}, {Char: `\`, Doubled: true}} {
		if d.Validate() != nil {
			break
		}
		if t := s.read(d, reach); t.misfits() < best.misfits() && !t.wouldHalveBackslashes() {
			best = t
		}
	}
	return best
}

// wouldHalveBackslashes reports whether qualified fields hold both \\ and a lone
// backslash. Their writer then escapes no backslash, and \\server must keep both.
func (t *trial) wouldHalveBackslashes() bool {
	paired, lone := false, false
	escapable := t.dialect.Quote + t.dialect.Delimiter + "\"'/\r\n0bfnrtuZ"
	for _, r := range t.table() {
		if r.qualified == 0 {
			continue
		}
		for rest, found := t.batch.Raw[r.Start:r.End], true; found; {
			if _, rest, found = bytes.Cut(rest, []byte(`\`)); len(rest) > 0 {
				paired = paired || rest[0] == '\\'
				lone = lone || rest[0] != '\\' && strings.IndexByte(escapable, rest[0]) < 0
				rest = rest[1:]
			}
		}
	}
	return paired && lone
}

func (s *sniffer) explainEscape(t *trial) {
	isEscaped := func(f record.Field) bool { return f.Flags&record.Escaped != 0 }
	switch d := t.dialect; {
	case d.LongQuote():
		s.note(Escape, Shown, "a qualifier of several characters has no escape")
	case d.Escape.Char != "":
		s.note(Escape, Shown, "it mends records that doubling alone breaks")
	case s.mayBeEscaped(d):
		s.note(Escape, Assumed, "a backslash precedes a qualifier, but reads no better as an escape")
	case t.anyField(isEscaped) && s.holds(d.Quote+d.Quote):
		s.note(Escape, Shown, "qualifiers are doubled inside values")
	case t.qualified == 0 && t.misfits() > 0 && s.holds(`\`+d.Delimiter):
		s.note(Escape, Assumed, "a backslash precedes a delimiter; if it escapes it, give --quote none --escape backslash")
	default:
		s.note(Escape, Assumed, "no qualifier is escaped in the sample")
	}
}
