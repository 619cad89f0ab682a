#nullable enable

namespace Tickwire
{
    /// <summary>
    /// The names of one enum's numbers. Enumerators travel by name, so the server may number them differently.
    /// </summary>
    public sealed class EnumTable
    {
        public EnumTable(params (string Name, long Number)[] enumerators) => Enumerators = enumerators;

        internal (string Name, long Number)[] Enumerators { get; }
    }
}
