"""Syntax trees and facts to typed terms."""
