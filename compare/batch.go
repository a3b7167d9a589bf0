package compare

import (
	"unsafe"

	"github.com/flatiron/flatiron/parse/record"
)

// lookAhead is how much memory a comparison spends on looking ahead in one file,
// to find where two readings fall back into step.
const lookAhead = 3 << 20

// memoryOf is about how much memory a clone of a batch takes.
func memoryOf(b *record.Batch) int {
	return int(unsafe.Sizeof(*b)) + len(b.Raw) + b.Len()*(b.Columns*int(unsafe.Sizeof(record.Field{}))+int(unsafe.Sizeof(record.Row{})))
}

// A batch without rows, such as a title or a refused record, counts as one record with no fields.

func recordsIn(b *record.Batch) int {
	if b.Kind == record.Outside || b.Kind == record.Rejected {
		return 1
	}
	return b.Len()
}

func spanOf(b *record.Batch, row int) record.Row {
	if b.Len() == 0 {
		return record.Row{End: uint32(len(b.Raw)), Next: uint32(len(b.Raw))}
	}
	return b.Rows[row]
}
