package detect

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/scan"
)

// usualNames are words that name columns far more often than they fill them.
const usualNames = " account address age amount author balance birth brand category city code col color colour column comment" +
	" comments company cost count country county created currency customer date day department desc description email" +
	" employee end field first firstname full gender group id index item key label language last lastname level link" +
	" location mail message mobile month name no note notes number of order owner phone postal postcode price product qty" +
	" quantity ref reference region role score sex size sku source start state status street subject summary supplier" +
	" surname target text time timestamp title total type unit updated url user username value version year zip" +
	" adresse artikel beschreibung bezeichnung datum land menge nachname nr nummer ort plz preis stadt vorname" +
	" nom pays prénom prix ville apellido ciudad código descripción fecha nombre país precio cidade nome naam plaats "

// missingValues are how exporters spell a value that is not there.
const missingValues = ` na n/a #n/a nan null none nil unknown inf -inf - -- ? . \n `

func listed(list, word string) bool {
	return !strings.Contains(word, " ") && strings.Contains(list, " "+strings.ToLower(word)+" ")
}

func hasWordOf(list string, text []byte) bool {
	return slices.ContainsFunc(wordsOf(string(text)), func(word string) bool { return listed(list, word) })
}

func isMissing(value []byte) bool {
	if len(value) == 0 || len(value) > len("unknown") || scan.IsDigit(value[len(value)-1]) {
		return len(value) == 0
	}
	return listed(missingValues, string(value))
}

// isUsualName accepts a phrase of usual names, such as "First name" or
// "address2", and an identifier that ends in one, such as "ship_city" or "AlbumId".
func isUsualName(name []byte) bool {
	const longest = 40
	if len(name) > longest || bytes.ContainsAny(name, "@:") {
		return false
	}
	words := wordsOf(string(name))
	usual := count(words, func(word string) bool { return listed(usualNames, word) })
	if usual == 0 || usual == len(words) {
		return usual > 0 && !isNumbered(name)
	}
	return !bytes.ContainsAny(name, " .-/") && listed(usualNames, words[len(words)-1])
}

// isNumbered reports whether a text is like "Item 12", which is more often a value than a name.
func isNumbered(text []byte) bool {
	stem := bytes.TrimRight(text, "0123456789")
	return len(stem) < len(text) && (bytes.HasSuffix(stem, []byte(" ")) || len(text)-len(stem) > 1)
}

// wordsOf cuts at everything but letters, and before a capital that follows a small letter.
func wordsOf(name string) (words []string) {
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		start, afterSmall := 0, false
		for i, r := range part {
			if afterSmall && unicode.IsUpper(r) {
				words, start = append(words, part[start:i]), i
			}
			afterSmall = unicode.IsLower(r)
		}
		words = append(words, part[start:])
	}
	return words
}

// isNumeric accepts a number, date or measure in any spelling: it begins with no
// letter, and has more digits than letters or only a short unit. It is looser than
// column.Suggest, so that 1e-5 or 09-Mar-11 is never taken for a name.
func isNumeric(value []byte) bool {
	digits, letters := 0, 0
	for i, r := range string(value) {
		switch {
		case '0' <= r && r <= '9':
			digits++
		case r < 'A':
		case unicode.IsLetter(r) && i == 0:
			return false
		case unicode.IsLetter(r) || r == utf8.RuneError:
			letters++
		}
	}
	return digits > letters || digits > 0 && letters <= len("kg")
}

// isPlainNumber accepts a number as programs print it: no plus sign, and no padding with zeros.
func isPlainNumber(value []byte) bool {
	digits := bytes.TrimPrefix(value, []byte("-"))
	if len(digits) == 0 || !scan.IsDigit(digits[0]) || len(digits) > 1 && digits[0] == '0' && digits[1] != '.' {
		return false
	}
	_, err := strconv.ParseFloat(string(digits), 64)
	return err == nil
}

// isCoded accepts what a plain name seldom holds: a digit, or the marks of an address or path.
func isCoded(value []byte) bool {
	for _, c := range value {
		if scan.IsDigit(c) || c == '@' || c == '/' || c == '\\' {
			return true
		}
	}
	return false
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == utf8.RuneError }
