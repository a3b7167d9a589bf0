package detect

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"
)

// freeTextNames are the usual names of columns whose values may have line breaks.
const freeTextNames = " address answer body comment comments content desc description details feedback instructions memo message" +
	" note notes remark remarks review summary text bemerkung beschreibung kommentar commentaire comentario descripción "

// noteWords are words with which a closing note speaks of its file.
const noteWords = " amounts confidential copyright created data disclaimer downloaded export exported extracted figures file" +
	" generated note notes page prices printed records report rows run sheet source statement table totals updated values" +
	" erstellt quelle stand fuente "

// isNote reports whether a line cannot be a record, not even a damaged one.
func (f *Frame) isNote(l line) bool {
	if l.filled == 0 || f.table.Columns < 2 || f.grid != nil && bytes.ContainsAny(l.text, f.grid.Borders) {
		return false
	}
	first, d := l.cells[0], &f.table.Dialect
	opensWithWord := f.shapes[0].typed() && isWord(first)
	isLabel := bytes.ContainsAny(first, " :") && !isNumeric(first)
	switch {
	case l.isProse() && !f.spaced:
		return f.placedNumbers(l) == 0 && (!l.fits || f.misplacedWords(l) > 0) || opensWithWord
	case l.fits:
		// One number says too little of its column, and one gap too little in a table of text.
		return opensWithWord && (f.shapes[0].numeric > 1 && l.filled <= 2 && l.filled < len(l.cells) || isKey(first)) ||
			isLabel && len(l.unpadded()) <= 2 && f.header.filled > 0 && f.records > 1 && (f.emptied(l) > 1 ||
				f.emptied(l) == l.filled && slices.ContainsFunc(f.shapes, shape.typed) && bytes.Count(first, []byte(" ")) > 1)
	case len(l.cells) == 1:
		return opensWithWord || isLabel && !d.Positional() && (l.sound || f.newScanner != nil || first[0] != '"')
	}
	return l.filled <= 2 && len(l.cells) < f.table.Columns && (opensWithWord || isKey(first) || isLabel && f.placedNumbers(l) == 0 && isNumeric(l.cells[1]))
}

// mayBeRestOfValue reports whether a note may as well be a further paragraph of the last value of a record.
func (f *Frame) mayBeRestOfValue(l line, record []byte) bool {
	d := &f.table.Dialect
	if len(record) == 0 || f.newScanner != nil || d.Escape.Text || f.titled || l.fits {
		return false
	}
	// A writer that qualifies values would have qualified this one.
	quote := []byte(d.Quote)
	if len(quote) > 0 && (bytes.HasPrefix(l.text, quote) || bytes.HasSuffix(record, quote) || bytes.Contains(f.table.Sample, slices.Concat([]byte(d.Delimiter), quote))) {
		return false
	}
	value := record
	if at := bytes.LastIndex(record, []byte(d.Delimiter)); at >= 0 {
		value = record[at+len(d.Delimiter):]
	}
	text := bytes.TrimSpace(l.text)
	first, _ := utf8.DecodeRune(text)
	switch {
	case !isWord(value), !isWordRune(first):
		return false
	case unicode.IsLower(first) && !bytes.ContainsAny(text, " :"):
		return true
	}
	return (f.freeText || isSentence(value) || unicode.IsLower(first)) && !speaksOfFile(text)
}

// speaksOfFile reports whether a line opens as "Exported by Ann" and "All prices include tax" do. Any message may mention a report later on.
func speaksOfFile(text []byte) bool {
	words := wordsOf(string(text))
	return slices.ContainsFunc(words[:min(len(words), 2)], func(word string) bool { return listed(noteWords, word) })
}

// isSentence accepts text that is longer than most names, or ends in a mark that they don't.
func isSentence(value []byte) bool {
	return len(value) > 0 && (bytes.Count(value, []byte(" ")) > 2 || bytes.ContainsAny(value[len(value)-1:], "!?:"))
}
