"""What Java and C# share: declared types everywhere, namespaces that span files, and overloads."""
