"""Dependency trees and their polynomials."""
