package detect

import (
	"bytes"
	"slices"
)

// A shape is what the first records have in one column.
type shape struct {
	// present counts the values that are not missing, and numeric the numbers and dates among them.
	present, numeric int
	// named counts those that are usual names of columns.
	named int
}

// typed is more lenient than nearlyAll, since a few records may be all there is.
func (s shape) typed() bool { return 3*s.numeric >= 2*s.present && s.numeric > 0 }

func (s shape) pure() bool { return s.numeric == s.present && s.numeric > 0 }

// learnShapes reads the first records, up to anything that may end the table.
func (f *Frame) learnShapes(text []byte) {
	f.shapes = make([]shape, f.table.Columns)
	f.freeText = f.header.filled > 0 && hasWordOf(freeTextNames, f.header.cells[len(f.header.cells)-1])
	gaps := 0
	for lines := 0; len(text) > 0 && lines < 2*judgedRows && f.records < judgedRows; lines++ {
		l := f.read(text)
		text = bytes.TrimPrefix(text[l.size:], []byte(byteOrderMark))
		if (l.filled == 0 || f.grid != nil && f.isRule(l)) && f.records > 0 && !f.isHeader(f.read(text)) {
			if !f.isLikeRecords(f.read(text)) {
				break
			}
			gaps++
		}
		if !l.fits || l.filled == 0 || count(l.cells, isDashes) == len(l.cells) || f.isHeader(l) || f.mayBeTotal(l) {
			continue
		}
		if !slices.ContainsFunc(l.cells, isNumeric) {
			if f.records == f.leading {
				f.leading++
			} else if areNames(l.cells) && count(l.cells, f.isKnownName) >= min(2, len(l.cells)-1) {
				continue
			}
		} else if f.records == f.leading && f.leading <= mostUnitRows {
			clear(f.shapes)
		}
		f.records++
		f.freeText = f.freeText || isSentence(l.cells[len(l.cells)-1])
		for i, cell := range l.cells {
			if isDashes(cell) {
				f.dashes = append(f.dashes, cell)
			} else if !isMissing(cell) {
				if f.shapes[i].present++; isNumeric(cell) {
					f.shapes[i].numeric++
				} else if isUsualName(cell) {
					f.shapes[i].named++
				}
			}
		}
	}
	if f.typed = count(f.shapes, shape.typed); f.typed == 0 || f.leading > mostUnitRows {
		f.leading = 0
	}
	f.doubleSpaced = gaps > 1 && 2*gaps >= f.records
}

// mayBeTotal reports whether a line says so and, beside the records so far, is unlike a firm of that name.
func (f *Frame) mayBeTotal(l line) bool {
	label := f.totalLabel(l)
	return label >= 0 && f.records > 0 && (f.records > 1 && count(l.cells, isWord) == 1 || f.shapes[label].typed() || f.emptied(l) > 1)
}

// mostUnitRows bounds the rows of words between a header and its numbers.
const mostUnitRows = 2

func (f *Frame) isLikeRecords(l line) bool {
	return l.fits && l.filled > 0 && f.misplacedWords(l) == 0 && !f.isNote(l) && f.totalLabel(l) < 0 &&
		(f.placedNumbers(l) > 0 || !slices.ContainsFunc(l.cells, isUsualName))
}

// misplacedWords counts the words in columns of numbers or dates.
func (f *Frame) misplacedWords(l line) (n int) {
	for i, cell := range l.cells[:min(len(l.cells), len(f.shapes))] {
		if f.shapes[i].typed() && isWord(cell) {
			n++
		}
	}
	return n
}

// placedNumbers counts the numbers and dates in columns of those.
func (f *Frame) placedNumbers(l line) (n int) {
	for i, cell := range l.cells[:min(len(l.cells), len(f.shapes))] {
		if f.shapes[i].typed() && isNumeric(cell) {
			n++
		}
	}
	return n
}

// emptied counts the columns that have a value in each of the first records, and none in the line.
func (f *Frame) emptied(l line) (n int) {
	for i, s := range f.shapes {
		if s.present > 0 && s.present >= f.records-f.leading && (i >= len(l.cells) || isMissing(l.cells[i])) {
			n++
		}
	}
	return n
}
