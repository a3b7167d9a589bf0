package normalize

// Readings are ranked by cost. A point stands for roughly halving the odds
// that an exporter wrote the text that way.
const (
	// margin is how much cheaper than every rival a reading must be.
	margin = 3

	costLoosened     = 1 // a field that needs any looser pattern
	costUnpaired     = 3 // a stray qualifier that is neither one of a pair nor an inch mark
	costFalseOpener  = 3 // a qualifier that begins a field, but does not open it
	costFalseCloser  = 3 // a qualifier that could close a field, but does not
	costHalfEscaped  = 4 // escapes beside strays, from an exporter not seen to escape
	costUnusedEscape = 4 // a backslash before a stray qualifier, kept as data

	costProseDelimiter = 3 // an unqualified delimiter before a space
	costTightDelimiter = 6 // any other unqualified delimiter
	costLineBreak      = 4 // an unqualified line break; half if it is not the table's
	costEmptyField     = 4 // a doubled delimiter
	costPadding        = 4
	costRepeat         = 1 // more of the same in one field

	costJoinFullLine = 6 // taking in a line that has a record's worth of delimiters
	costJoinRecord   = 8 // taking in a line that begins as the records do
	costOrphan       = 6 // ending just before a line that cannot be a record

	costUnseen       = 4 // at most, for a trait that a column has not shown
	costLeadingBlank = 5
	costBrokenShape  = 6

	// maxFieldCost ends the growth of one field.
	maxFieldCost = 48
)

// A doubt is a reason never to apply a reading. Such a reading still competes:
// if it is the likeliest, the record is refused rather than read another way.
type doubt uint8

const (
	breaksShape doubt = 1 + iota
	splitsNumber
	mergesFields
	splitsValue
	joinsRecords
	cutOff
)

var doubtNames = [...]string{
	breaksShape:  "would break a column that has held only numbers or dates",
	splitsNumber: "has a delimiter beside digits, which may be a number or a field of its own",
	mergesFields: "would merge what may be separate fields",
	splitsValue:  "would split what may be one qualified value",
	joinsRecords: "would join lines that may be separate",
	cutOff:       "has no line end, so the file may have been cut off",
}

// A price is what a reading, or a part of one, takes.
type price struct {
	cost  int
	fixes fix
	doubt doubt
}

func (p price) plus(q price) price {
	if p.doubt == 0 {
		p.doubt = q.doubt
	}
	return price{p.cost + q.cost, p.fixes | q.fixes, p.doubt}
}
