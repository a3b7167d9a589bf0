package dialect

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// names are the words for tokens that shells mangle or that cannot be seen.
var names = [...]struct{ name, text string }{
	{"tab", "\t"}, {"comma", ","}, {"semicolon", ";"}, {"pipe", "|"}, {"space", " "}, {"colon", ":"},
	{"dquote", `"`}, {"squote", "'"}, {"backslash", `\`}, {"crlf", "\r\n"}, {"lf", "\n"}, {"cr", "\r"},
}

func named(word string) (string, bool) {
	for _, n := range names {
		if strings.EqualFold(word, n.name) {
			return n.text, true
		}
	}
	return "", false
}

// Parse returns the string that a user's spelling stands for. It knows names
// (tab, comma, dquote), backslash forms (\t, \|, \\), SSIS forms ({TAB},
// {CR}{LF}, {,}, _x002C_) and BizTalk's hexadecimal (0x0D 0x0A). Anything else
// stands for itself.
func Parse(spelling string) string {
	if text, ok := named(spelling); ok {
		return text
	}
	if text, ok := ParseHex(spelling); ok {
		return text
	}
	var text strings.Builder
	for rest := spelling; rest != ""; {
		piece, used := parsePiece(rest)
		text.WriteString(piece)
		rest = rest[used:]
	}
	return text.String()
}

// ParseOptional is [Parse] for a token that a file may lack: "none" is the empty string.
func ParseOptional(spelling string) string {
	if text := Parse(spelling); !strings.EqualFold(spelling, "none") && !strings.EqualFold(text, "<none>") {
		return text
	}
	return ""
}

func parsePiece(s string) (text string, used int) {
	switch {
	case len(s) > 1 && s[0] == '\\':
		if i := strings.IndexByte("tnr0", s[1]); i >= 0 {
			return "\t\n\r\x00"[i : i+1], 2
		}
		if s[1] == 'x' || s[1] == 'u' {
			if r, _, rest, err := strconv.UnquoteChar(s, 0); err == nil {
				return string(r), len(s) - len(rest)
			}
		}
		if r := rune(s[1]); r < utf8.RuneSelf && (unicode.IsPunct(r) || unicode.IsSymbol(r)) {
			return s[1:2], 2
		}
	case s[0] == '{':
		if word, _, closed := strings.Cut(s[1:], "}"); closed {
			if text, ok := named(word); ok {
				return text, len(word) + 2
			}
			if i := strings.Index("t,;:|", word); len(word) == 1 && i >= 0 {
				return "\t,;:|"[i : i+1], 3
			}
		}
	case len(s) >= 7 && strings.HasPrefix(s, "_x") && s[6] == '_':
		if code, err := strconv.ParseUint(s[2:6], 16, 16); err == nil {
			return string(rune(code)), 7
		}
	}
	return s[:1], 1
}

// ParseHex reads characters written as "0x0D 0x0A". As Logic Apps does, it
// takes 0x0D0A for CRLF.
func ParseHex(spelling string) (string, bool) {
	codes := strings.Split(strings.ToLower(strings.TrimSpace(spelling)), "0x")
	if len(codes) < 2 || codes[0] != "" {
		return "", false
	}
	var text strings.Builder
	for _, digits := range codes[1:] {
		code, err := strconv.ParseUint(strings.TrimSpace(digits), 16, 21)
		switch {
		case err != nil || !utf8.ValidRune(rune(code)):
			return "", false
		case code == 0x0D0A:
			text.WriteString("\r\n")
		default:
			text.WriteRune(rune(code))
		}
	}
	return text.String(), true
}

// Spell returns a spelling of text that [ParseOptional] reads back, and that
// needs no quoting in sh, cmd.exe or PowerShell.
func Spell(text string) string {
	if text == "" {
		return "none"
	}
	for _, n := range names {
		if text == n.text {
			return n.name
		}
	}
	plain := func(r rune) bool { return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
	if !strings.ContainsFunc(text, func(r rune) bool { return !plain(r) }) && ParseOptional(text) == text {
		return text
	}
	var spelling strings.Builder
	for _, r := range text {
		if r > 0xFFFF {
			spelling.WriteRune(r)
		} else {
			fmt.Fprintf(&spelling, "_x%04X_", r)
		}
	}
	return spelling.String()
}

// Show returns a token as people read it in a message.
func Show(text string) string {
	spelling := Spell(text)
	if !strings.HasPrefix(spelling, "_x") {
		return spelling
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }) || !utf8.ValidString(text) {
		return strconv.Quote(text)
	}
	return text
}
