package parse

import (
	"bytes"
	"strings"

	"github.com/flatiron/flatiron/parse/scan"
)

// dumpUses looks at the text of one record, in whichever reading.
func dumpUses(text []byte, t *scan.Table) (seen backslashes) {
	d := t.Dialect.AsDump()
	delimiter := []byte(d.Delimiter)
	ends := func(at int) bool { return at == len(text) || scan.HasToken(text[at:], d.Delimiter) }
	if string(text) == scan.DumpEnd {
		return ambiguous
	}
	for at, cell, open := 0, 0, false; at < len(text); at++ {
		from := at
		for at < len(text) && text[at] != '\\' && text[at] != '"' {
			at++
		}
		if at == len(text) {
			break
		}
		if last := bytes.LastIndex(text[from:at], delimiter); last >= 0 && len(delimiter) > 0 {
			cell, open = from+last+len(delimiter), false
		}
		switch rest := text[at+1:]; {
		case text[at] == '"' && t.Given.Quote == nil:
			if open && ends(at+1) {
				seen |= literal
			}
			open = open || at == cell
		case text[at] != '\\':
		case scan.HasToken(text[at:], scan.DumpNull) && at == cell && ends(at+len(scan.DumpNull)):
			seen |= needed | ambiguous
		case beginsShare(text[cell:at], rest):
			seen, at = seen|ambiguous|pathlike, at+1
		case d.Escapable(rest) > 0:
			seen, at = seen|ambiguous|escaping, at+1
		case len(rest) > 0 && strings.IndexByte(scan.DumpLetters, rest[0]) >= 0:
			if seen&pathlike == 0 && mayBePath(text[cell:at], rest, d.Delimiter) {
				seen |= pathlike
			}
			seen, at = seen|ambiguous, at+1
		default:
			seen |= literal
		}
	}
	return seen
}

// beginsShare reports whether a backslash is the first of a word such as \\nas.
func beginsShare(before, after []byte) bool {
	return (len(before) == 0 || before[len(before)-1] == ' ') && len(after) > 2 && after[0] == '\\' &&
		isNameByte(after[1]) && isNameByte(after[2])
}

// longestName bounds how far mayBePath looks from a backslash, so that a long value takes linear time.
const longestName = 260

// mayBePath reports whether a backslash before one of [scan.DumpLetters] is as likely to be data as an escape.
// Before is its value so far, and after is the rest of the record.
func mayBePath(before, after []byte, delimiter string) bool {
	// Values seldom hold control characters other than tabs and line breaks.
	if after[0] != 't' && after[0] != 'n' && !scan.HasToken(after, `r\n`) {
		return true
	}
	isJSON := scan.HasToken(before, `{"`) || scan.HasToken(before, `["`)
	before, after = before[max(0, len(before)-longestName):], after[:min(len(after), longestName)]
	if delimiter != "" {
		after, _, _ = bytes.Cut(after, []byte(delimiter))
	}
	word := before[bytes.LastIndexAny(before, ` "=(`)+1:]
	isRoot := len(word) == len("C:") && scan.IsLetter(word[0]) && word[1] == ':' || string(word) == "." || string(word) == ".." ||
		len(word) > len("%%") && word[0] == '%' && word[len(word)-1] == '%'
	if isJSON || isRoot {
		return true
	}
	rest, _, goesOn := bytes.Cut(after, []byte(" "))
	if bytes.Contains(rest, []byte("@")) {
		return false
	}
	name := rest[bytes.LastIndexByte(rest, '\\')+1:]
	if _, extension, _ := bytes.Cut(name, []byte(".")); isExtension(extension) {
		return true
	}
	// The other forms are whole values: DOMAIN\name, and one word with a tab in it, such as src\tests.
	if len(word) < len(before) || goesOn || len(rest) < 2 || !isSmallLetter(rest[1]) {
		return false
	}
	isDomain := len(word) > 1 && scan.IsLetter(word[0]) && bytes.Equal(word, bytes.ToUpper(word)) && len(name) == len(rest)
	return isDomain || len(rest) > 2 && rest[0] == 't' && isSmallLetter(rest[2])
}

func isExtension(text []byte) bool {
	return len(text) > 0 && len(text) <= len("xlsx") && scan.IsLetter(text[0]) && isNameByte(text[len(text)-1])
}

func isSmallLetter(c byte) bool { return 'a' <= c && c <= 'z' }

func isNameByte(c byte) bool { return scan.IsLetter(c) || scan.IsDigit(c) }
