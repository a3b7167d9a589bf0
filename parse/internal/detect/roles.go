package detect

import (
	"bytes"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dlclark/regexp2/v2"

	"github.com/flatiron/flatiron/parse/scan"
)

// A Role says what a line is, where it is not a record. Its value names it in messages.
type Role string

// The roles. One that shows in a line's words has an entry in [patterns], and
// [Frame.Look] holds the proof that each needs.
const (
	Title          Role = "a title"
	KeyValue       Role = "a key and its value"
	Comment        Role = "a comment"
	Blank          Role = "a blank line"
	EmptyRow       Role = "an empty row"
	Header         Role = "the header"
	FieldsLabel    Role = "the label before the names"
	Rule           Role = "a rule"
	RepeatedHeader Role = "a repeated header"
	ByteOrderMark  Role = "a byte order mark"
	RowCount       Role = "a row count"
	Total          Role = "a total"
	EndMark        Role = "an end mark"
	Note           Role = "a closing note"
	Failure        Role = "an error message"
	NextTable      Role = "the header of another table"
)

// A pattern is compiled only once some text holds one of its clues, which are in lower case.
type pattern struct {
	clues    []string
	compiled func() *regexp2.Regexp
}

func newPattern(expression string, clues ...string) *pattern {
	return &pattern{clues, sync.OnceValue(func() *regexp2.Regexp { return regexp2.MustCompile(`(?i)^(?:` + expression + `)`) })}
}

// failureWord is not the error that statistics speak of.
const failureWord = `(?<!\b(?:standard|sampling|squared?|absolute|margin of|no) )(?:error|fatal|exception|traceback|panic)`

// rowWord is "row" or "rows" in the languages of most database clients.
const rowWord = `(?:row|zeilen?|ligne|fila|linha|rig(?:a|he)|rad(?:er)?|(?:řád|строк|ряд|行)\w*)(?:s|\([ns]\))?`

var patterns = map[Role]*pattern{
	FieldsLabel: newPattern(`#fields(?::[ \t]*|\t)(?=\S)`, "#fields"),
	Rule:        newPattern(`(?=.*[-=─━═]{3})[-=+|: \t\u2500-\u257F]+$`, "---", "===", "───", "━━━", "═══"),
	RowCount: newPattern(`\((?<count>[0-9]+) `+rowWord+`(?: [\w()]+)?\)$|\[(?<count>[0-9]+) rows x [0-9]+ columns\]$`+
		`|(?<count>[0-9]+|no) (?:row|record)(?:s|\(s\))? (?:selected|in set|returned|fetched|exported|produced)\b(?:\.|,? .*\)|\. time .*)?$`+
		`|(?:(?:total|number of) (?:rows|records)|(?:row|record) ?count) ?[:=,;|\t] ?(?<count>[0-9]+)$|time taken: [^,]*, fetched: (?<count>[0-9]+) row\(s\)$`+
		`|showing (?:1 ?(?:-|to) ?)?[0-9,]+ of (?<count>[0-9,]+) (?:rows|records|results|entries)\W*$|(?<count>empty) set \(`,
		"empty set", "row", "record", "showing"),
	Total: newPattern(`\W*(?:(?:\w+ ){0,2}(?:(?:sub-?)?total(?:s|e|es)?|totaal|sum|summe|gesamt(?:summe|betrag)?|合计|总计|合計)`+
		`|totals?(?: \w+){1,2}|totals?(?::| for | \().*)\W*$`, "tota", "sum", "gesamt", "计", "計"),
	Failure: newPattern(`(?:<\w+>)?\W*(?:(?:\w+:? ){0,3}`+failureWord+`(?: *[:(\[!<]| [0-9]| at | in | near | occurred|\W*$)`+
		`|.*`+failureWord+`"?:|(?:ora|sp2|tns)-[0-9]{4}|sql[0-9]{4,5}[nc]\b|.*\bsqlstate\W+(?!0[012])[0-9a-z]{5}\b|msg [0-9]+, level|killed$|segmentation fault`+
		`|(?:http\S* )?[45][0-9]{2}\W+(?:not found|forbidden|unauthorized|bad request|bad gateway|gateway time|service unavailable|too many requests)`+
		`|.*\b(?:output|results?|export(?:ed)?|query|statement|connection|request|limit)\b.{0,20}\b(?<!cludes? |cluding |\b0 )`+
		`(?:truncated|failed|timed out|aborted|terminated|cancell?ed|lost|exceeded|unexpectedly)\b`+
		`|.*\b(?:only|limited to) (?:showing )?(?:the )?(?:first|top) [0-9,]+ (?:rows?|records|results))`,
		"error", "fatal", "exception", "traceback", "panic", "ora-", "sp2-", "tns-", "sql", "msg ", "killed", "segmentation",
		"not found", "forbidden", "unauthorized", "bad request", "gateway", "unavailable", "too many",
		"truncated", "failed", "timed out", "aborted", "terminated", "cancel", "lost", "exceeded", "unexpectedly", "first ", "showing"),
	EndMark: newPattern(`\W*(?:end of (?:the )?(?:file|report|data|list|statement|export)|eof)\W*$|\x60{3}$|\w+> ?spool off;?$`, "end of", "eof", "```", "spool"),
}

// clueStarts has, for each byte, a bit for every clue that has it first, second and third, in either case.
var clueStarts = func() (starts [3][256]uint32) {
	bit := uint32(1)
	for _, p := range patterns {
		for _, clue := range p.clues {
			for i, c := range []byte(clue[:len(starts)]) {
				if starts[i][c] |= bit; scan.IsLetter(c) {
					starts[i][c-('a'-'A')] |= bit
				}
			}
			bit = bits.RotateLeft32(bit, 1)
		}
	}
	return starts
}()

// mayHoldClue reports whether text has the first three bytes of any clue.
func mayHoldClue(text []byte) bool {
	var one, two, three uint32
	for _, c := range text {
		one, two, three = clueStarts[0][c], one&clueStarts[1][c], three|two&clueStarts[2][c]
	}
	return three != 0
}

// hinted reports whether the start of text holds a clue to one of the roles.
func hinted(text []byte, roles ...Role) bool {
	if len(text) > 1 && text[0] == '(' && scan.IsDigit(text[1]) && slices.Contains(roles, RowCount) {
		return true // the word that follows may be in any language
	}
	var buffer [64]byte
	if !mayHoldClue(text[:min(len(text), len(buffer))]) {
		return false
	}
	lower := buffer[:copy(buffer[:], text)]
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	for _, role := range roles {
		for _, clue := range patterns[role].clues {
			if bytes.Contains(lower, []byte(clue)) {
				return true
			}
		}
	}
	return false
}

// find returns the match of the role's pattern at the start of text, or nil.
func (role Role) find(text []byte) *regexp2.Match {
	if !hinted(text, role) {
		return nil
	}
	// The only error is a text too long to match, and that has no role.
	match, _ := patterns[role].compiled().FindStringMatch(string(text))
	return match
}

func (role Role) matches(text []byte) bool { return role.find(text) != nil }

// statedCount reads a row count, in which a word such as "no" is 0.
func statedCount(text []byte) (count int64, ok bool) {
	match := RowCount.find(text)
	if match == nil {
		return 0, false
	}
	count, _ = strconv.ParseInt(strings.ReplaceAll(match.GroupByName("count").String(), ",", ""), 10, 64)
	return count, true
}

// labelSize is the size of the #Fields: that a line begins with, or 0.
func labelSize(text []byte) int {
	if match := FieldsLabel.find(text); match != nil {
		return len(match.String())
	}
	return 0
}
