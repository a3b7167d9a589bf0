package compare

// A Cause is the kind of reason for which a record is damaged.
type Cause uint8

// The causes. [Cause.Meaning] explains each.
const (
	Misread Cause = iota
	DelimiterInValue
	LineBreakInValue
	QuoteInValue
	BackslashInValue
	QualifierKept
	NullMarker
	Blanks
	LineEnd
	Encoding
	Truncated
	FieldCount
	Swallowed
	Dropped
	NotARecord
	Unreadable
	ChangedHeader
	ChangedRecord
	DeletedRecord
	InsertedRecord
	causeCount
)

var causes = [causeCount]struct{ name, meaning string }{
	Misread:          {"misread", "the importer is set up for another layout"},
	DelimiterInValue: {"delimiter-in-value", "a value holds the delimiter"},
	LineBreakInValue: {"line-break-in-value", "a value holds a line break"},
	QuoteInValue:     {"quote-in-value", "a value holds a quote"},
	BackslashInValue: {"backslash-in-value", "a backslash is misread"},
	QualifierKept:    {"qualifier-kept", "the qualifiers are loaded as part of the value"},
	NullMarker:       {"null-marker", "text is taken for NULL, or NULL for text"},
	Blanks:           {"blanks", "blanks around a value are kept or dropped"},
	LineEnd:          {"line-end", "the line end is not the one that the importer expects"},
	Encoding:         {"encoding", "the importer cannot take a character"},
	Truncated:        {"truncated", "a value is longer than its column"},
	FieldCount:       {"field-count", "the record has too few or too many fields"},
	Swallowed:        {"swallowed", "the record is pulled into the row before it"},
	Dropped:          {"dropped", "the importer passes over the record"},
	NotARecord:       {"not-a-record", "a line outside the table is taken for a row"},
	Unreadable:       {"unreadable", "the record has no one clear reading"},
	ChangedHeader:    {"changed-header", "the headers differ"},
	ChangedRecord:    {"changed-record", "the record has other values in the second file"},
	DeletedRecord:    {"deleted-record", "only the first file has the record"},
	InsertedRecord:   {"inserted-record", "only the second file has the record"},
}

// String returns the name that reports use, such as "delimiter-in-value".
func (c Cause) String() string { return causes[c].name }

// Meaning explains the cause in a few words.
func (c Cause) Meaning() string { return causes[c].meaning }
