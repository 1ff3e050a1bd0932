"""Writing the engine's repairs back into the author's own file."""

from checker.fixing.files import FixError
from checker.fixing.plan import FixPlan, plan_fix

__all__ = ["FixError", "FixPlan", "plan_fix"]
