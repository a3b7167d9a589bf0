package importer

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A component is a step of a package's data flow.
type component struct {
	Locale      string         `xml:"localeId,attr"`
	Properties  flowProperties `xml:"properties>property"`
	Connections []struct {
		ID        string `xml:"connectionManagerID,attr"`
		Reference string `xml:"connectionManagerRefId,attr"`
	} `xml:"connections>connection"`
	Outputs []struct {
		Columns  []flowColumn `xml:"outputColumns>outputColumn"`
		External []flowColumn `xml:"externalMetadataColumns>externalMetadataColumn"`
	} `xml:"outputs>output"`
}

// A flowColumn has an ID before SSIS 2012, and a Reference since.
type flowColumn struct {
	Name         string         `xml:"name,attr"`
	ID           string         `xml:"id,attr"`
	Reference    string         `xml:"refId,attr"`
	External     string         `xml:"externalMetadataColumnId,attr"`
	OnError      string         `xml:"errorRowDisposition,attr"`
	OnTruncation string         `xml:"truncationRowDisposition,attr"`
	Properties   flowProperties `xml:"properties>property"`
}

type flowProperties []flowProperty

type flowProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:",chardata"`
}

func (all flowProperties) flag(name string) (on, found bool) {
	i := slices.IndexFunc(all, func(p flowProperty) bool { return p.Name == name })
	return i >= 0 && isOn(strings.TrimSpace(all[i].Value)), i >= 0
}

// A flow is what a Flat File source adds to its connection manager.
type flow struct {
	retainsNulls bool
	locale       int
	// columns are by the manager's names.
	columns map[string]flowSettings
}

type flowSettings struct{ fast, ignoresErrors, ignoresTruncation bool }

// flows returns those of the Flat File sources that read through a connection manager.
func flows(components []component, outer outerManager) (found []flow) {
	id, reference := outer.setting("DTSID"), outer.setting("refId")
	for _, c := range components {
		// Sources go by several class IDs, but only they have this property.
		retains, isSource := c.Properties.flag("RetainNulls")
		if !isSource || len(c.Connections) == 0 {
			continue
		}
		if to := c.Connections[0]; id != "" && strings.EqualFold(to.ID, id) || reference != "" && to.Reference == reference {
			locale, _ := strconv.Atoi(c.Locale)
			found = append(found, flow{retains, max(0, locale), c.columns()})
		}
	}
	return found
}

func (c component) columns() map[string]flowSettings {
	columns := map[string]flowSettings{}
	for _, output := range c.Outputs {
		names := map[string]string{}
		for _, external := range output.External {
			names[cmp.Or(external.Reference, external.ID)] = external.Name
		}
		for _, col := range output.Columns {
			fast, _ := col.Properties.flag("FastParse")
			columns[cmp.Or(names[col.External], col.Name)] = flowSettings{fast, col.OnError == "IgnoreFailure", col.OnTruncation == "IgnoreFailure"}
		}
	}
	return columns
}

// setFlow completes the conversions. If several sources disagree, none is used.
func (m *manager) setFlow(all []flow, localeID int) {
	var f flow
	shown := len(all) > 0 && !slices.ContainsFunc(all, func(other flow) bool {
		return other.retainsNulls != all[0].retainsNulls || other.locale != all[0].locale || !maps.Equal(other.columns, all[0].columns)
	})
	empty := nullsNotShown
	if shown {
		if f, empty = all[0], nullsReplaced; f.retainsNulls {
			empty = nullsRetained
		}
	}
	if m.positional() {
		empty = nullsPadded
	}
	m.localeID = cmp.Or(f.locale, localeID)
	locale := localeOf(m.localeID)
	if f.locale != 0 && localeID != 0 && locale != localeOf(localeID) {
		// Nothing says whether the source's locale or the manager's counts.
		locale.decimalMark, locale.order = 0, 0
	}
	for i := range m.columns {
		col := &m.columns[i]
		set := f.columns[col.Name]
		col.ignoresErrors, col.ignoresTruncation = set.ignoresErrors, set.ignoresTruncation
		if c := col.conversion; c != nil {
			c.locale, c.nulls, col.Nullable = locale, empty, empty == nullsRetained
			c.fast = set.fast && (strings.HasPrefix(c.name, "DT_I") || strings.HasPrefix(c.name, "DT_UI") || col.Type.Temporal())
		}
	}
}
