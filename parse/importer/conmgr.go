package importer

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"hash/fnv"
	"strings"
	"unicode/utf16"
)

// connectionManager returns a .conmgr file, which a project of SSIS 2012 or later shares among its packages.
func connectionManager(o writtenFile) string {
	x := &dtsWriter{}
	x.WriteString("<?xml version=\"1.0\"?>\n<!-- Written by flatiron after the pattern of published packages. No SSIS has opened such a file in its tests. -->\n")
	x.open(0, `ConnectionManager xmlns:DTS="www.microsoft.com/SqlServer/Dts"`, ">",
		"ObjectName", o.tableName, "DTSID", guid(o.tableName), "CreationName", "FLATFILE")
	x.open(1, "ObjectData", ">")
	settings := []string{
		"Format", cmp.Or(onlyIf(o.Positional(), "RaggedRight"), "Delimited"), "LocaleID", "1033",
		"HeaderRowDelimiter", dtsToken(o.Newline), "RowDelimiter", "", "TextQualifier", dtsToken(cmp.Or(o.Quote, "<none>")),
	}
	if o.Header {
		settings = append(settings, "ColumnNamesInFirstDataRow", "True")
	}
	if isWide(o.Encoding) {
		settings = append(settings, "Unicode", "True", "CodePage", "1252")
	} else {
		settings = append(settings, "CodePage", fmt.Sprint(o.Encoding.CodePage()))
	}
	x.open(2, "ConnectionManager", ">", append(settings, "ConnectionString", o.path)...)
	x.open(3, "FlatFileColumns", ">")
	for i := range o.columns {
		x.open(4, "FlatFileColumn", " />", o.columnSettings(i)...)
	}
	x.WriteString("      </DTS:FlatFileColumns>\n    </DTS:ConnectionManager>\n  </DTS:ObjectData>\n</DTS:ConnectionManager>\n")
	return x.String()
}

func (o writtenFile) columnSettings(i int) (settings []string) {
	switch {
	case i == len(o.columns)-1:
		settings = []string{"ColumnType", "Delimited", "ColumnDelimiter", dtsToken(o.Newline)}
	case o.Positional():
		settings = []string{"ColumnDelimiter", "", "ColumnWidth", fmt.Sprint(o.Widths[i])}
	default:
		settings = []string{"ColumnType", "Delimited", "ColumnDelimiter", dtsToken(o.Delimiter)}
	}
	c, t := o.columns[i], o.ssisType(i)
	if t.width > 0 {
		settings = append(settings, "MaximumWidth", fmt.Sprint(t.suggested))
	}
	settings = append(settings, "DataType", fmt.Sprint(ssisCodes[t.name]))
	if t.name == "DT_NUMERIC" {
		settings = append(settings, "DataPrecision", fmt.Sprint(c.precision))
	}
	if c.scale > 0 {
		settings = append(settings, "DataScale", fmt.Sprint(c.scale))
	}
	return append(settings, "TextQualified", "True", "ObjectName", c.name, "DTSID", guid(o.tableName+"\x00"+c.name), "CreationName", "")
}

type dtsWriter struct{ strings.Builder }

// open writes a tag. Its attributes are names and values in turn.
func (x *dtsWriter) open(depth int, tag, end string, attributes ...string) {
	indent := strings.Repeat("  ", depth)
	x.WriteString(indent + "<DTS:" + tag)
	for i := 0; i < len(attributes); i += 2 {
		x.WriteString("\n" + indent + "  DTS:" + attributes[i] + `="`)
		_ = xml.EscapeText(x, []byte(attributes[i+1])) // a Builder does not fail
		x.WriteString(`"`)
	}
	x.WriteString(end + "\n")
}

// dtsToken spells all but letters and digits as _xHHHH_.
func dtsToken(token string) string {
	var spelled strings.Builder
	for _, r := range token {
		if isWordCharacter(r) && r != '_' || utf16.RuneLen(r) > 1 {
			spelled.WriteRune(r)
		} else {
			fmt.Fprintf(&spelled, "_x%04X_", r)
		}
	}
	return spelled.String()
}

// guid depends on the name alone, so that a manager that is written again still fits the packages that use it.
func guid(name string) string {
	hash := fnv.New128a()
	hash.Write([]byte(name + "\x00flatiron's connection manager"))
	id := hash.Sum(nil)
	id[6], id[8] = id[6]&0x0F|0x80, id[8]&0x3F|0x80 // version 8 of RFC 9562
	return fmt.Sprintf("{%X-%X-%X-%X-%X}", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}
