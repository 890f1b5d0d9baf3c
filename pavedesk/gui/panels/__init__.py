"""The dockable panels. Each shows the workspace and asks it for changes; none calls another."""

from typing import NamedTuple


class Entry(NamedTuple):
    title: str
    class_name: str
    page: str  # of the manual


# By module, in the order of the tabs. A panel's module is imported when it first comes into sight.
PANELS = {
    "data": Entry("Data", "DataPanel", "importing"),
    "checks": Entry("Checks", "ChecksPanel", "checks"),
    "works": Entry("Works", "WorksPanel", "checks"),
    "model": Entry("Model", "ModelPanel", "forecasting"),
    "forecast": Entry("Forecast", "ForecastPanel", "forecasting"),
    "alerts": Entry("Alerts", "AlertsPanel", "alerts"),
    "programme": Entry("Programme", "ProgrammePanel", "programme"),
    "map": Entry("Map", "MapPanel", "alerts"),
    "scenarios": Entry("Scenarios", "ScenariosPanel", "scenarios"),
    "compare": Entry("Compare models", "ComparePanel", "comparing-models"),
    "explain": Entry("Explain", "ExplainPanel", "comparing-models"),
    "studies": Entry("Studies", "StudiesPanel", "studies"),
    "next_survey": Entry("Next survey", "NextSurveyPanel", "next-survey"),
}
