package compare

import (
	"github.com/flatiron/flatiron/parse/record"
)

const tableColumns = 3

// A table lines text up in three columns for a terminal. It is filled cell by
// cell, and its first row is the heading. Its storage is used again for the next.
type table struct {
	cells         []tableCell
	text, scratch []byte
	// carets holds the stretches to underline, and open is the cell that is being filled.
	carets []caretRun
	open   tableCell
}

// A tableCell says where its parts end in those of the table. They begin where the last cell's end.
type tableCell struct{ textEnd, caretsEnd, width int }

// A caretRun counts terminal columns from the start of its cell.
type caretRun struct{ start, width int }

func (t *table) reset(headings ...string) {
	t.cells, t.text, t.carets = t.cells[:0], t.text[:0], t.carets[:0]
	t.addRow(headings...)
}

func (t *table) rows() int { return len(t.cells)/tableColumns - 1 }

func (t *table) addRow(cells ...string) {
	for i := range tableColumns {
		if i < len(cells) {
			t.writeString(cells[i])
		}
		t.endCell()
	}
}

// write adds data to the open cell, made printable.
func (t *table) write(data []byte) {
	var width int
	t.text, width = record.AppendPrintable(t.text, data)
	t.open.width += width
}

func (t *table) writeString(data string) {
	t.scratch = append(t.scratch[:0], data...)
	t.write(t.scratch)
}

func (t *table) writeByte(c byte) {
	t.text = append(t.text, c)
	t.open.width++
}

func (t *table) writeInColor(data []byte, color string) {
	t.text = append(t.text, color...)
	t.write(data)
	t.text = append(t.text, plain...)
}

func (t *table) writeOverCarets(data []byte) {
	start := t.open.width
	if t.write(data); t.open.width > start {
		t.carets = append(t.carets, caretRun{start, t.open.width - start})
	}
}

func (t *table) endCell() {
	t.cells, t.open = append(t.cells, tableCell{len(t.text), len(t.carets), t.open.width}), tableCell{}
}

// appendTo appends nothing if there is only the heading. No line ends in a blank.
func (t *table) appendTo(dst []byte) []byte {
	if t.rows() == 0 {
		return dst
	}
	const gap = 2
	var widths [tableColumns]int
	for row := t.cells; len(row) > 0; row = row[tableColumns:] {
		widths[0], widths[1] = max(widths[0], row[0].width), max(widths[1], row[1].width)
	}
	starts := [tableColumns]int{gap, widths[0] + 2*gap, widths[0] + widths[1] + 3*gap}
	var text, caret int
	for row := t.cells; len(row) > 0; row = row[tableColumns:] {
		at := 0
		for i, cell := range row[:tableColumns] {
			if cell.textEnd > text {
				dst = append(appendRepeated(dst, ' ', starts[i]-at), t.text[text:cell.textEnd]...)
				at, text = starts[i]+cell.width, cell.textEnd
			}
		}
		if dst, at = append(dst, '\n'), 0; caret == row[tableColumns-1].caretsEnd {
			continue
		}
		for i, cell := range row[:tableColumns] {
			for ; caret < cell.caretsEnd; caret++ {
				run := t.carets[caret]
				dst = appendRepeated(appendRepeated(dst, ' ', starts[i]+run.start-at), '^', run.width)
				at = starts[i] + run.start + run.width
			}
		}
		dst = append(dst, '\n')
	}
	return dst
}
