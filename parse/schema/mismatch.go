package schema

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/charset"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/schema/layout"
)

// A flaw is why an instruction failed. Later ones say more.
type flaw uint8

const (
	absent flaw = iota
	shortRecord
	cutCharacter
	textAfterWrap
	unclosedWrap
	surplusDelimiter
	cutQuote
)

type miss struct {
	in   *instruction
	flaw flaw
}

// furthest holds the misses of the readings that got furthest, which are the best account of an error.
type furthest struct {
	at     int
	misses []miss
	// last is the node of the last event before them, and recordStart is as it was then.
	last        *node
	recordStart int

	// The events of such a reading are the machine's first shared, and then
	// those of undone from last to first.
	shared int
	undone []event
}

func (m *machine) miss(in *instruction) bool { return m.missAt(m.pos, miss{in: in}) }

// missAt notes a failure, and returns false.
func (m *machine) missAt(at int, failed miss) bool {
	f := &m.furthest
	if at > f.at {
		m.spent, m.retries = max(0, m.spent-retriesPerByte*min(at-f.at, MaxRetries)), 0
		f.at, f.misses, f.recordStart, f.shared, f.undone = at, f.misses[:0], m.recordStart, len(m.events), f.undone[:0]
		if f.last, m.visited = nil, nil; len(m.events) > 0 {
			f.last = m.events[len(m.events)-1].node
		}
	}
	const most = 32
	if at == f.at && len(f.misses) < most {
		f.misses = append(f.misses, failed)
	}
	return false
}

func (f *furthest) save(events []event, kept int) {
	for ; f.shared > kept; f.shared-- {
		f.undone = append(f.undone, events[f.shared-1])
	}
}

// shift follows a settlement, up to a position and an event, that dropped some bytes.
func (f *furthest) shift(bytes, pos, events int) {
	if f.at < pos {
		f.misses = f.misses[:0]
	}
	if f.shared < events || bytes > 0 && len(f.undone) > 0 {
		f.undone = f.undone[:0]
	}
	f.at, f.recordStart, f.shared = max(f.at, pos-1)-bytes, max(0, f.recordStart-bytes), max(0, f.shared-events)
}

// failure says why no reading is left. The sink first takes what the furthest
// reading found before the failing line, which may hold an earlier error.
func (m *machine) failure() error {
	if m.stop != nil {
		return m.stop
	}
	f, err := &m.furthest, m.Err
	if !m.reachedError() {
		err = m.mismatch()
	}
	slices.Reverse(f.undone)
	events := append(m.events[:min(f.shared, len(m.events))], f.undone...)
	lineStart := bytes.LastIndexByte(m.Text[:max(0, f.at)], '\n') + 1
	if late := slices.IndexFunc(events, func(e event) bool { return int(e.start) >= lineStart && e.kind != closed }); late >= 0 {
		events = events[:late]
	}
	return cmp.Or(m.sink.take(events), err)
}

func (m *machine) mismatch() error {
	f := &m.furthest
	fault := record.Fault{Err: ErrMismatch}
	if len(f.misses) > 0 {
		m.pos = f.at
		m.need(m.pos + 2*m.lookahead)
		fault = m.explain(slices.MaxFunc(f.misses, func(a, b miss) int { return cmp.Compare(a.flaw, b.flaw) }))
	}
	// The wrong encoding is the likelier cause of whatever else is wrong.
	line := m.line()
	if bad := charset.Invalid(line); bad >= 0 && (m.Ended || m.lineStart()+bad+utf8.UTFMax < len(m.Text)) {
		m.pos, fault = m.lineStart()+bad, m.Encoding.Explain(line[bad:])
	} else if bytes.IndexByte(line, 0) >= 0 {
		fault.Hint = "the line holds NUL bytes; if the file is UTF-16, add --encoding utf-16le"
	}
	if fault.At = m.pos; m.spent >= MaxRetries && fault.Hint == "" {
		fault.Hint = fmt.Sprintf("other readings were given up after %d tries; tags on the records would leave fewer", MaxRetries)
	}
	return m.Locate(fault)
}

const quoteHint = `the schema sets no wrap character; --quote dquote supplies it`

func (m *machine) explain(worst miss) record.Fault {
	n := worst.in.node
	switch worst.flaw {
	case cutQuote:
		return record.Fault{
			Err: record.ErrBareQuote, Message: n.path() + " opens a quoted value that the delimiter would cut in two",
			Hint: quoteHint + ", and --quote none takes quotes as data",
		}
	case surplusDelimiter:
		return m.explainSurplus(n, n.stops.surplusAt(m.Text[m.pos:]))
	case unclosedWrap:
		return record.Fault{Err: record.ErrUnclosedQuote, Message: fmt.Sprintf("the %s that opens %s is never closed", show(n.wrap), n.path())}
	case textAfterWrap:
		return record.Fault{
			Err: record.ErrTextAfterQuote, Message: fmt.Sprintf("text follows the %s that closes %s", show(n.wrap), n.path()),
			Hint: "if that quote is part of the value, flatiron normalize can repair the file",
		}
	case cutCharacter:
		return record.Fault{Err: record.ErrLineLength, Message: "the end of " + n.record.path() + " falls inside a character"}
	case shortRecord:
		return m.explainLength(n, false)
	}
	switch last := m.furthest.last; {
	case last == nil || worst.in.token == nil || m.atLineEnd():
	case last.Positional:
		return m.explainLength(last, true)
	case last.Kind == layout.Record && last.delimiter.match(m.Text[m.pos:]) > 0 && len(last.children) > 0:
		return m.explainSurplus(last.children[len(last.children)-1], last)
	}
	return m.explainAbsent()
}

func (m *machine) lineStart() int { return bytes.LastIndexByte(m.Text[:m.pos], '\n') + 1 }

func (m *machine) line() []byte {
	line, _, _ := bytes.Cut(m.Text[m.lineStart():], []byte{'\n'})
	return bytes.TrimSuffix(line, []byte{'\r'})
}

func (m *machine) atLineEnd() bool {
	return m.pos == len(m.Text) || strings.IndexByte(endMarks, m.Text[m.pos]) >= 0
}

func surplusFault(field, r *node) record.Fault {
	return record.Fault{
		Err: record.ErrFieldCount, Want: len(r.children),
		Message: fmt.Sprintf("expected the end of %s after %s, but found another %s", r.path(), field.Name, show(r.Delimiter)),
		Hint:    "a value may hold an unquoted delimiter, or the file may have a new column",
	}
}

func (m *machine) explainSurplus(field, r *node) record.Fault {
	fault := surplusFault(field, r)
	switch line := m.line(); {
	case field.wrap == "" && bytes.IndexByte(line, '"') >= 0:
		fault.Hint = "a quoted value may hold the delimiter, but " + quoteHint
	case bytes.HasSuffix(line, []byte(r.Delimiter)):
		fault.Hint = `the line ends in the delimiter; if all do, the record needs child_order="postfix" or one more field`
	case r.record == nil && !field.stops.lines && bytes.IndexByte(m.Text[:m.pos], '\n') >= 0:
		fault.Hint = "the schema describes one record and no line ends, but the file has several lines"
	}
	fault.Hint += "\nBizTalk would fold the rest into " + field.Name + "; --as naive shows its result"
	return fault
}

func (m *machine) explainLength(n *node, long bool) record.Fault {
	for n.positional() {
		n = n.record
	}
	start, end, want := min(m.furthest.recordStart, m.pos), m.pos, n.size
	if long {
		end, want = m.extent(n, m.pos, LookbackBytes), m.ruler.measure(n, m.Text[start:m.pos])
	}
	got := m.ruler.measure(n, m.Text[start:end])
	fault := record.Fault{
		Err: record.ErrLineLength, Want: want, Got: got,
		Message: fmt.Sprintf("expected %d %s for %s, but found %d", want, n.unit(), n.path(), got),
	}
	switch {
	case got == 0:
		return m.explainAbsent()
	case !n.schema.CountBytes && end-start == want:
		fault.Hint = `the record has that many bytes; count_positions_by_byte="true" counts them`
	case !long && !n.schema.ShortLastField:
		fault.Hint = `if the last field is not padded, the schema needs allow_early_termination="true"`
	}
	return fault
}

func (m *machine) explainAbsent() record.Fault {
	var wanted []string
	for _, failed := range m.furthest.misses {
		if text := failed.in.expectation(); !slices.Contains(wanted, text) {
			wanted = append(wanted, text)
		}
	}
	const shown = 5
	if len(wanted) > shown {
		wanted = append(wanted[:shown-1], "others")
	}
	fault, found := record.Fault{Err: ErrMismatch}, "the end of the line"
	switch line := m.line(); {
	case m.onlyLeft(endMarks) && (len(line) == 0 || m.pos == len(m.Text)):
		found = "the end of the file"
	case len(line) == 0:
		found, fault.Hint = "a blank line", "--skip-empty passes over blank lines"
	case !m.atLineEnd():
		rest, _, _ := bytes.Cut(m.Text[m.pos:min(m.pos+64, len(m.Text))], []byte{'\n'})
		found = fmt.Sprintf("%.16q", trimEndMarks(rest))
	case m.Line(m.pos) == 1:
		fault.Hint = "if this line is a title, --skip 1 passes over it; otherwise check the schema's delimiters against the file's"
	}
	if root := m.body; fault.Hint == "" && m.furthest.last == root && root.delimiter != nil && root.Order == layout.Infix && !root.schema.SplitInfixRoot {
		fault.Hint = `a second message needs allow_message_breakup_of_infix_root="true"`
	}
	fault.Message = fmt.Sprintf("expected %s, but found %s", strings.Join(wanted, " or "), found)
	return fault
}

func (in *instruction) expectation() string {
	switch in.op {
	case opOpen:
		if in.node.TagOffset > 0 {
			return fmt.Sprintf("the tag %q of %s at offset %d", in.node.Tag, in.node.path(), in.node.TagOffset)
		}
		return fmt.Sprintf("the tag %.60q of %s", in.node.Tag, in.node.path())
	case opSeparator, opRepeater:
		return fmt.Sprintf("%s before %s", show(in.token.text), in.node.path())
	case opTerminator:
		return fmt.Sprintf("%s after %s", show(in.token.text), in.node.path())
	case opRun:
		return in.node.record.path()
	case opEnd:
		return "the end of the file"
	}
	return in.node.path()
}

func show(text string) string {
	if isLineEnd(text) {
		return "line end"
	}
	return dialect.Show(text)
}
