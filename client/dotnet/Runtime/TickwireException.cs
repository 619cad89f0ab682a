#nullable enable
using System;

namespace Tickwire
{
    /// <summary>An error of the library's, whose message names the cause.</summary>
    public sealed class TickwireException : Exception
    {
        public TickwireException(string message) : base(message) { }
    }
}
