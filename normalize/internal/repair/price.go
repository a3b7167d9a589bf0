package repair

// Readings are ranked by cost. A point stands for roughly halving the odds
// that an exporter wrote the text that way.
const (
	// margin is how much cheaper than every other a reading must be. Those within it are its rivals.
	margin = 3
	// beam is how much more than a later partial reading one may cost, and still be followed.
	beam = 12

	costLoosened     = 1  // a field that needs any looser pattern
	costUnpaired     = 3  // a stray qualifier that is neither one of a pair nor an inch mark
	costFalseOpener  = 3  // a qualifier that begins a field, but does not open it
	costFalseCloser  = 3  // a qualifier that could close a field, but does not
	costMergedFields = 12 // both of those, around one delimiter
	costHalfEscaped  = 4  // escapes beside strays, from an exporter not seen to escape
	costUnusedEscape = 4  // a backslash before a stray qualifier, kept as data

	costProseDelimiter = 3 // an unqualified delimiter before a space
	costTightDelimiter = 6 // any other unqualified delimiter
	costLineBreak      = 4 // an unqualified line break
	costEmptyField     = 4 // a doubled delimiter
	costPadding        = 4
	costRepeat         = 1 // more of the same in one field

	costJoinRecord = 10 // taking in a line that looks like a record
	costFragment   = 9  // ending just before a line that cannot be a record

	costUnseen       = 4 // at most, for a trait that a column has not shown
	costLeadingBlank = 5

	// maxFieldCost ends the extension of one field.
	maxFieldCost = 48
	// maxRunOnCost bounds a field that takes a sound record into a damaged one.
	maxRunOnCost = 16
	// maxLines bounds a repaired record.
	maxLines = 256
)

// A price is the cost of a reading or a part of one, the fixes that it needs, and the first objection to it.
type price struct {
	cost      int
	fixes     fix
	objection objection
}

func (p price) plus(q price) price {
	if p.objection == noObjection {
		p.objection = q.objection
	}
	return price{p.cost + q.cost, p.fixes | q.fixes, p.objection}
}
