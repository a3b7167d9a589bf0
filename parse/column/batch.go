package column

import "github.com/flatiron/flatiron/parse/record"

// CheckField is [Column.Check] for a field of a batch. If the file has a word for
// NULL, that is missing whatever the column's other missing values are.
func (c *Column) CheckField(b *record.Batch, f record.Field, hasNullWord bool) error {
	if hasNullWord && f.Flags&record.Null != 0 {
		return c.checkMissing()
	}
	return c.Check(b.Value(f))
}

// CountValid returns how many of a batch's first rows pass [Column.CheckField] in the field at an index.
// The column must come from a [Contract].
func (c *Column) CountValid(b *record.Batch, index, rows int, hasNullWord bool) int {
	scratch := borrowScratch()
	defer scratchPool.Put(scratch)
	fields, s := b.Fields(), c.spelling
	for row := 0; ; row++ {
		if row = s.skipValid(b.Raw, fields[index:], b.Columns, row, rows); row == rows {
			return rows
		}
		f := fields[row*b.Columns+index]
		if value := b.Value(f); hasNullWord && f.Flags&record.Null != 0 || len(value) <= int(s.longestMissing) && containsWord(s.missing, value) {
			if !c.Nullable {
				return row
			}
		} else if c.checkPresent(*scratch, value) != nil {
			return row
		}
	}
}
