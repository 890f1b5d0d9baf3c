"""The dockable panels, and the pages that they lie on. Each shows the workspace and asks it for changes."""

from typing import Literal, NamedTuple

# In the order of the job.
PAGES = {"overview": "Overview", "data": "Data", "roads": "Roads", "forecast": "Forecast", "plan": "Plan"}


class PanelEntry(NamedTuple):
    title: str
    class_name: str
    manual: str  # its page there, with any heading after a #
    page: str = "data"
    place: Literal["tab", "side", "more"] = "tab"  # among the page's tabs, beside them, or closed until it is asked for


# By module, in the order of the tabs. A panel's module is not imported until the window is up.
PANELS = {
    "overview": PanelEntry("Overview", "OverviewPanel", "window#overview", "overview"),
    "data": PanelEntry("Surveys and files", "DataPanel", "importing"),
    "checks": PanelEntry("Checks", "ChecksPanel", "checks#checks"),
    "works": PanelEntry("Works", "WorksPanel", "checks#works"),
    "measurements": PanelEntry("Measurements", "MeasurementsPanel", "measurements"),
    "next_survey": PanelEntry("Next survey", "NextSurveyPanel", "field-work#the-next-survey"),
    "roads": PanelEntry("Road list", "RoadsPanel", "window#roads", "roads"),
    "map": PanelEntry("Map", "MapPanel", "map", "roads", "side"),
    "road": PanelEntry("Road", "RoadPanel", "window#one-road", "roads", "side"),
    "alerts": PanelEntry("Alerts", "AlertsPanel", "forecasting#alerts", "forecast"),
    "forecast": PanelEntry("Every section", "ForecastPanel", "forecasting", "forecast"),
    "model": PanelEntry("Model", "ModelPanel", "forecasting#the-scorecard", "forecast"),
    "scenarios": PanelEntry("Scenarios", "ScenariosPanel", "scenarios", "forecast", "more"),
    "compare": PanelEntry("Compare models", "ComparePanel", "models#which-model-to-believe", "forecast", "more"),
    "explain": PanelEntry("Explain", "ExplainPanel", "models#why-a-section-is-forecast-as-it-is", "forecast", "more"),
    "studies": PanelEntry("Studies", "StudiesPanel", "studies", "forecast", "more"),
    "programme": PanelEntry("Programme", "ProgrammePanel", "programme", "plan"),
}
