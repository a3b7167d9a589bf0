package compare

import (
	"errors"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/record"
)

// badCells returns the values for which a contract refused a record, if it did.
func badCells(b *record.Batch) column.CellErrors {
	if b.Kind != record.Rejected {
		return nil
	}
	cells, _ := errors.AsType[column.CellErrors](b.Fault)
	return cells
}

// countBreach names the first bad value as the cause, and counts them all.
func (a *aligner) countBreach(d *damage, cells column.CellErrors) {
	switch d.column = int32(cells[0].Index); cells[0].Cause {
	case column.CauseType:
		d.cause = causeConversion
	case column.CauseLength:
		d.cause = causeTruncated
	default:
		d.cause = causeConstraint
	}
	for i, cell := range cells {
		if i == 0 || cell.Index != cells[i-1].Index {
			a.wrong[cell.Index]++
		}
	}
}

// describeBreach shows the bad values. The others are as the importer has just read them.
func (au *audit) describeBreach(f *Finding, cells column.CellErrors) *Finding {
	a := au.aligner
	for i := range au.Columns {
		value := valueAt(&a.loaded, a.paired(), i, true)
		au.addCell(i, value, value)
	}
	for _, bad := range cells {
		cell := &f.Cells[bad.Index]
		cell.Expected, cell.Got, cell.Damaged = append([]byte{}, bad.Value...), nil, true
	}
	if f.Problem = cells.Error(); au.key >= 0 {
		f.Key = f.Cells[au.key].Expected
	}
	return f
}
