package schema

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// field takes one delimited field.
func (m *machine) field(in *instruction) bool {
	n, start := in.node, m.pos
	if n.wrap != "" {
		if at := m.findWrap(n); at >= 0 {
			if n.Wrap == "" {
				m.depart()
			}
			return m.wrappedField(in, at)
		}
	}
	kind, floor, at, stray := bare, start, start, 0
	for {
		if m.need(at + m.lookahead); at >= len(m.text) {
			at = floor + len(trimEndMarks(m.text[floor:]))
			break
		}
		if at = m.marked.Next(at); at+m.lookahead > len(m.text) && !m.ended || at == len(m.text) {
			if at-start > m.MaxRecord {
				return m.tooLong(n, start)
			}
			continue
		}
		rest := m.text[at:]
		if begins := n.stops.begins[rest[0]]; begins == surely || begins == maybe && n.stops.at(rest) {
			break
		} else if begins == maybe && n.stops.surplusAt(rest) != nil {
			return m.failInLine(at, failure{in: in, reason: surplusDelimiter})
		}
		if at++; scan.HasToken(rest, n.escape) {
			at += n.escapedSize(rest) - 1
			kind, floor = escaped, at
		} else if stray == 0 && n.wrap != "" && (scan.HasToken(rest, n.wrap) || rest[0] == '\r' && n.stops.lines && m.Newline == nil) {
			stray = at - start
			m.depart()
		}
	}
	switch {
	case at-start > m.MaxRecord:
		return m.tooLong(n, start)
	case m.offset+int64(start) == m.recognized && n.stops.lines && (at == len(m.text) || m.text[at] < ' ' && m.text[at] != '\t'):
		return false
	case opensQuote(m.text[start:at]) && m.cutsQuotedValue(n, at):
		return m.failAt(start, failure{in: in, reason: cutQuote})
	case stray > 0 && stray <= at-start && n.record.line != nil:
		return m.failInLine(start+stray-1, failure{in: in, reason: strayCharacter})
	}
	if m.add(n, kind, start, at); stray <= at-start && (!m.tolerant || m.naive) {
		m.events[len(m.events)-1].stray = uint32(stray)
	}
	m.pos = at
	return true
}

// escapedSize is that of the escape that text begins with, and of what it escapes.
func (n *node) escapedSize(text []byte) int {
	_, size := utf8.DecodeRune(text[len(n.escape):])
	if bytes.HasPrefix(text[len(n.escape):], []byte(crlf)) {
		size = len(crlf)
	}
	return len(n.escape) + size
}

// failInLine notes a failure that shows its line to be a damaged record.
func (m *machine) failInLine(at int, f failure) bool {
	const longestLine = 64 << 10
	from := max(0, at-longestLine)
	if lineBreak := bytes.LastIndexByte(m.text[from:at], '\n'); lineBreak >= 0 || from == 0 && !m.midLine {
		m.recognize(from + lineBreak + 1)
	}
	return m.failAt(at, f)
}

// opensQuote reports whether the first character that is not a space is a quote.
func opensQuote(text []byte) bool {
	for _, c := range text {
		if c != ' ' {
			return c == '"'
		}
	}
	return false
}

// cutsQuotedValue reports whether a field that opens with a quote, and ends
// at end, is only the start of a value that is closed later in its line.
func (m *machine) cutsQuotedValue(n *node, end int) bool {
	quoteIsData := n.wrap != `"` && (n.wrap != "" || m.Quote != nil)
	if m.tolerant || quoteIsData || bytes.Count(m.text[m.pos:end], []byte{'"'})%2 == 0 {
		return false
	}
	const reach = 4 << 10
	m.need(end + reach + m.lookahead)
	rest := m.text[end:min(end+reach, len(m.text))]
	closing := bytes.IndexAny(rest, "\"\r\n")
	if closing < 0 || rest[closing] != '"' {
		return false
	}
	after := m.text[end+closing+1:]
	return len(after) == 0 || after[0] < ' ' || n.stops.at(after)
}

// findWrap returns where the field's opening wrap is, or -1.
func (m *machine) findWrap(n *node) int {
	at := m.pos
	if n.Right {
		at = m.skipPads(n, at)
	}
	if m.need(at + m.lookahead); scan.HasToken(m.text[at:], n.wrap) {
		return at
	}
	return -1
}

func (m *machine) skipPads(n *node, at int) int {
	for m.need(at + m.lookahead); scan.HasToken(m.text[at:], n.Pad) && n.stops.begins[n.Pad[0]] == never; m.need(at + m.lookahead) {
		if at += len(n.Pad); at-m.pos > m.MaxRecord {
			break
		}
	}
	return at
}

func (m *machine) wrappedField(in *instruction, opening int) bool {
	n, kind := in.node, wrapped
	start := opening + len(n.wrap)
	for at := start; ; {
		if m.need(at + m.lookahead); at >= len(m.text) || at-start > m.MaxRecord {
			m.spent += (at - start) / 1024
			return m.failAt(opening, failure{in: in, reason: unclosedWrap})
		}
		if at = m.marked.Next(at); at+m.lookahead > len(m.text) && !m.ended || at == len(m.text) {
			continue
		}
		switch rest := m.text[at:]; {
		case scan.HasToken(rest, n.escape):
			at, kind = at+n.escapedSize(rest), wrappedAndEscaped
		case !scan.HasToken(rest, n.wrap):
			at++
		case scan.HasToken(rest[len(n.wrap):], n.wrap) && n.doubles():
			at, kind = at+2*len(n.wrap), wrappedAndEscaped
		default:
			m.add(n, kind, start, at)
			m.pos = at + len(n.wrap)
			m.pos = m.skipPads(n, m.pos)
			return m.endsField(n) || m.failAt(m.pos, failure{in: in, reason: textAfterWrap})
		}
	}
}

func (n *node) doubles() bool { return utf8.RuneCountInString(n.wrap) == 1 }

func (m *machine) endsField(n *node) bool {
	rest := m.text[m.pos:]
	return len(rest) == 0 || n.stops.begins[rest[0]] != never || rest[0] < ' ' || len(n.stops.tokens) == 0
}

func (m *machine) tooLong(n *node, start int) bool {
	m.err = m.Locate(record.Fault{
		At: start, Err: record.ErrTooLong, Message: fmt.Sprintf("%s is longer than %d bytes", n.path(), m.MaxRecord),
		Hints: record.Hints("check the schema's delimiters against the file's, or raise %v", record.OptMaxRecord),
	})
	return false
}
